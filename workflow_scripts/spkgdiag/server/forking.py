"""Workers are forked from one process that has imported the library, and share its memory."""

import multiprocessing
import os
import signal
from importlib import import_module
from multiprocessing import forkserver, resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from spkgdiag.server.source import ModelSource

WORKER = "spkgdiag.server.worker"
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "POLARS_MAX_THREADS": "1", "PYTHONSAFEPATH": "1"}
"""A core each, and no import from the folder that the server was started in."""


def start_importing() -> None:
    """Returns at once. The workers never hear Ctrl-C, since the server ends them."""
    os.environ.update(ENVIRONMENT)
    forkserver.set_forkserver_preload([WORKER])
    resource_tracker.ensure_running()  # It would lift the mask.
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    forkserver.ensure_running()
    signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def fork_worker(source: ModelSource) -> tuple[BaseProcess, Connection]:
    context = multiprocessing.get_context("forkserver")
    ours, theirs = context.Pipe()
    with theirs:
        process = context.Process(target=_work, args=(theirs, source), daemon=True)
        process.start()
    return process, ours


def _work(pipe: Connection, source: ModelSource) -> None:
    import_module(WORKER).work(pipe, source)
