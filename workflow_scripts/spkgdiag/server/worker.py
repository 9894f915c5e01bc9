"""A worker's process: it opens the model, and answers one job after another."""

import gc
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection

from msgspec.json import encode

from spkgdiag.common.errors import InputError
from spkgdiag.common.garbage import rare_sweeps
from spkgdiag.server.source import ModelSource

with rare_sweeps():  # This runs once, in the process that the workers are forked from.
    from spkgdiag.diagnosis.inputs import ExtractorError
    from spkgdiag.server.jobs import Jobs
    from spkgdiag.server.outcomes import Outcome, refusal, unexpected

    import_module("spkgdiag.nn.fitting")
    gc.freeze()


def work(pipe: Connection, source: ModelSource) -> None:
    """Until the server closes the pipe, or is killed."""
    for stream in (sys.stdout, sys.stderr):  # A library or a plugin might print a patient's words.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    jobs = _open(source)
    with suppress(EOFError, ConnectionError):
        while True:
            job, arguments = pipe.recv()
            pipe.send(_answer(getattr(jobs, job), arguments) if isinstance(jobs, Jobs) else jobs)


@rare_sweeps()
def _open(source: ModelSource) -> Jobs | Outcome:
    try:
        jobs = Jobs(source.folder, source.cache_dir, source.configfile)
        source.check_unchanged()
    except (InputError, OSError) as error:
        return refusal(503, str(error))
    except Exception as error:
        return unexpected(error)
    gc.freeze()
    return jobs


def _answer(job: Callable[..., object], arguments: tuple[object, ...]) -> Outcome:
    try:
        return Outcome(200, encode(job(*arguments)))
    except ExtractorError as error:
        return refusal(502, str(error))
    except InputError as error:
        return refusal(422, str(error))
    except Exception as error:
        return unexpected(error)
