"""The frame around every entry script: arguments, the log and errors."""

import inspect
import json
import logging
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path

from pydantic import validate_call

from spkgdiag.common.errors import InputError

ERROR_MARK = "error: "
_BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024

logger = logging.getLogger("spkgdiag")


def run(main: Callable[..., None]) -> None:
    """Call `main` with the arguments it names, out of the JSON that `wiring` passed."""
    arguments, log = sys.argv[1:]
    offered = json.loads(arguments)
    wanted = inspect.signature(main).parameters
    log_file = _start_logging(Path(log))
    started = time.monotonic()
    try:
        validate_call(main)(**{name: offered[name] for name in wanted if name in offered})
    except InputError as error:
        # Only to the log: the workflow shows it last, and once however many jobs meet it.
        log_file.handle(logging.makeLogRecord({"msg": f"{ERROR_MARK}{error}"}))
        sys.exit(2)
    except Exception:
        logger.exception("crashed")
        sys.exit(1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _BYTES_PER_RSS_UNIT
    logger.debug("done in %.1f s and %.2f GB", time.monotonic() - started, peak / 1e9)


def _start_logging(log: Path) -> logging.Handler:
    log_file, terminal = logging.FileHandler(log, "w", "utf-8"), logging.StreamHandler()
    terminal.setLevel(logging.INFO)
    terminal.setFormatter(logging.Formatter(f"[{log.parent.name} {log.stem}] %(message)s"))
    logger.setLevel(logging.DEBUG)
    logger.addHandler(log_file)
    logger.addHandler(terminal)
    logger.propagate = False
    return log_file
