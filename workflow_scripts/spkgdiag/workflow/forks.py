"""The server from which a local run's jobs are forked. `launch.py` is its other half."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory

from spkgdiag.workflow.location import ROOT

LAUNCHER = ROOT / "workflow_scripts/launch.py"
ADDRESS_VARIABLE = "SPKGDIAG_FORKS"
ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL")}
"""Each job then raises these to what Snakemake gave it."""


@contextmanager
def fork_server() -> Iterator[None]:
    """Unless there is one. Its socket is in a folder that no other user can enter."""
    if sys.platform != "linux" or ADDRESS_VARIABLE in os.environ:
        yield
        return
    with TemporaryDirectory() as folder:
        os.environ[ADDRESS_VARIABLE] = address = f"{folder}/forks"
        command, environment = [sys.executable, str(LAUNCHER), address], os.environ | ONE_THREAD
        with Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, env=environment) as server:
            try:
                yield
            finally:
                server.kill()
                os.environ.pop(ADDRESS_VARIABLE, None)
