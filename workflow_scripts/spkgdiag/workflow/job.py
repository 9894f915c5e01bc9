"""The frame around every entry script: arguments, the log and errors."""

import inspect
import json
import logging
import sys
import time
from collections.abc import Callable
from pathlib import Path

from pydantic import validate_call

from spkgdiag.common import progress
from spkgdiag.common.errors import InputError
from spkgdiag.common.plugins import load_plugins
from spkgdiag.common.terminal import ERROR_MARK, LINE_START, PrintableFormatter

logger = logging.getLogger("spkgdiag")


def run(*steps: Callable[..., None]) -> None:
    """Call the step that the rule names, with the arguments it asks for out of those that
    `wiring` passed."""
    arguments, log = sys.argv[1:]
    offered = json.loads(arguments)
    main = {step.__name__: step for step in steps}[offered["step"]]
    wanted = inspect.signature(main).parameters
    log_file = _start_logging(Path(log))
    started = time.monotonic()
    try:
        load_plugins(map(Path, offered["plugins"]))
        validate_call(main)(**{name: offered[name] for name in wanted if name in offered})
    except (InputError, OSError) as error:
        # To the log, which the workflow shows last, and once however many jobs meet the error.
        log_file.handle(logging.makeLogRecord({"msg": f"{ERROR_MARK}{error}"}))
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception:
        logger.exception("crashed")
        sys.exit(1)
    logger.debug("done in %.1f s%s", time.monotonic() - started, _peak_memory())


def _peak_memory() -> str:
    try:
        import resource
    except ImportError:  # Windows.
        return ""
    bytes_a_unit = 1 if sys.platform == "darwin" else 1024
    return f" and {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_a_unit / 1e9:.2f} GB"


def _start_logging(log: Path) -> logging.Handler:
    log_file, terminal = _LogFile(log, "w", "utf-8"), logging.StreamHandler()
    log_file.setFormatter(PrintableFormatter())
    terminal.setLevel(logging.INFO)
    terminal.addFilter(lambda record: record.name != progress.__name__)  # The run shows it.
    named = PrintableFormatter(f"[{log.parent.name} {log.stem}] %(message)s")
    terminal.format = lambda record: LINE_START + named.format(record)  # type: ignore[method-assign]
    logging.captureWarnings(True)  # Libraries' warnings go to the log alone.
    logging.getLogger("py.warnings").addHandler(log_file)
    logger.setLevel(logging.DEBUG)
    logger.addHandler(log_file)
    logger.addHandler(terminal)
    logger.propagate = False
    return log_file


class _LogFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """On a full disk, an error goes to the terminal."""
        if str(record.msg).startswith(ERROR_MARK):
            print(self.format(record), file=sys.stderr)
