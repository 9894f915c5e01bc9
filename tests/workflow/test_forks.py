"""A forked job behaves as a process of its own would."""

import os
import signal
import sys
import time
from pathlib import Path
from subprocess import PIPE, Popen

import psutil
import pytest

from spkgdiag.workflow.forks import ADDRESS_VARIABLE, LAUNCHER, fork_server

pytestmark = [
    pytest.mark.xdist_group("forks"),
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks"),
]


@pytest.fixture(scope="module")
def address():
    with fork_server():
        path = Path(os.environ.pop(ADDRESS_VARIABLE))
        deadline = time.monotonic() + 120
        while not path.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        assert path.parent.stat().st_mode & 0o077 == 0
        yield str(path)
    assert not path.parent.exists()


@pytest.fixture
def start(address, tmp_path):
    def start(code, threads=1, server=address):
        (script := tmp_path / "job.py").write_text(f"import os, sys, time\n{code}")
        own = {ADDRESS_VARIABLE: server, "OMP_NUM_THREADS": str(threads), "MARK": "mine"}
        command = [sys.executable, LAUNCHER, script, "a b"]
        return Popen(command, stdout=PIPE, stderr=PIPE, text=True, env=os.environ | own)

    return start


@pytest.mark.parametrize("is_served", [True, False])
def test_arguments_environment_streams_and_status_pass_through(start, address, is_served):
    code = "print(sys.argv[1], os.environ['MARK'], 'torch' in sys.modules); sys.exit(3)"
    job = start(code, server=address if is_served else f"{address}-not-yet")
    assert (job.communicate(), job.returncode) == ((f"a b mine {is_served}\n", ""), 3)


def test_a_job_gets_its_threads(start):
    code = "import torch; print(torch.get_num_threads(), torch.ones(10**6).sum().item())"
    assert [start(code, n).communicate()[0] for n in (2, 1)] == ["2 1000000.0\n", "1 1000000.0\n"]


@pytest.mark.parametrize(
    ("code", "message"), [("1 / 0", "ZeroDivisionError"), ("os.kill(os.getpid(), 9)", "killed")]
)
def test_a_crash_is_a_failure(start, code, message):
    job = start(code)
    assert message in job.communicate()[1]
    assert job.returncode == 1


def test_stopping_the_client_stops_the_job(start):
    with start("print(os.getpid(), flush=True); time.sleep(100)") as client:
        job = psutil.Process(int(client.stdout.readline()))
        client.send_signal(signal.SIGTERM)
        assert not psutil.wait_procs([job], timeout=30)[1]
