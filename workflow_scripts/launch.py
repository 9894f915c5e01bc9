"""Start a job quickly. On small data, importing the libraries takes longer than the work.

launch.py SOCKET            import them once, and fork for each job until the input closes
launch.py SCRIPT ARGUMENTS  have the job forked, or run it here if no such server is ready
"""

import atexit
import gc
import json
import os
import runpy
import select
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

LIBRARIES = (
    "spkgdiag.workflow.job spkgdiag.records.user_files spkgdiag.diagnosis.folder "
    "spkgdiag.nn.fitting spkgdiag.reporting.tables "
    "sklearn.feature_selection sklearn.linear_model sklearn.naive_bayes lightgbm"
)
STREAMS = [0, 1, 2]


def run(arguments: list[str]) -> None:
    sys.argv = arguments
    runpy.run_path(arguments[0], run_name="__main__")


def hand_over(server: socket.socket) -> None:
    socket.send_fds(server, [b"."], STREAMS)
    server.sendall(json.dumps([sys.argv[1:], dict(os.environ), str(Path.cwd())]).encode() + b"\n")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The job hears it too, and tidies up.
    if status := server.recv(1):
        sys.exit(status[0])
    sys.exit(f"The job that logs to {sys.argv[-1]} was killed. Was there too little memory?")


def serve(address: str) -> None:
    # Nothing here may compute: a fork would lack the threads that this starts.
    for library in LIBRARIES.split():
        with suppress(Exception):  # The job that needs it will say so.
            __import__(library)
    gc.freeze()
    listener = socket.create_server(address, family=socket.AF_UNIX)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as client:
            if not os.fork():
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                listener.close()
                try:
                    client.sendall(bytes([work_for(client)]))
                finally:
                    os._exit(0)


def work_for(client: socket.socket) -> int:
    """Run the job as its own process would have, and give its exit status."""
    import threading
    import traceback

    import torch
    from threadpoolctl import threadpool_limits

    for stream, theirs in zip(STREAMS, socket.recv_fds(client, 1, len(STREAMS))[1], strict=True):
        os.dup2(theirs, stream)
    arguments, environment, folder = json.loads(client.makefile("rb").readline())
    os.environ.update(environment)
    os.chdir(folder)
    os.register_at_fork(after_in_child=client.close)
    threading.Thread(target=end_with, args=[client], daemon=True).start()
    try:
        if (threads := int(environment["OMP_NUM_THREADS"])) > 1:
            threadpool_limits(threads)
            torch.set_num_threads(threads)
        run(arguments)
    except SystemExit as ending:
        return ending.code if isinstance(ending.code, int) else int(bool(ending.code))
    except Exception:
        traceback.print_exc()
        return 1
    finally:
        atexit._run_exitfuncs()
        sys.stdout.flush()
    return 0


def end_with(client: socket.socket) -> None:
    """Snakemake stops a job by stopping its client."""
    client.recv(1)
    os._exit(1)


if __name__ == "__main__":
    gc.set_threshold(100_000)  # Sweeping the libraries for cycles is a fifth of their import.
    if len(sys.argv) == 2:
        serve(sys.argv[1])
        os._exit(0)
    if address := os.environ.get("SPKGDIAG_FORKS"):
        with socket.socket(socket.AF_UNIX) as server:
            if not server.connect_ex(address):
                hand_over(server)
    run(sys.argv[1:])
