"""One line of progress, in place of Snakemake's account of each job. Its own log keeps that."""

import logging
import shutil
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from spkgdiag.common.terminal import LINE_START, printable

PREAMBLE = ("host", "Building DAG", "Using shell", "Assuming unrestricted", "Conda environments")
SECONDS_BETWEEN_LINES = 15
"""Where the output is no terminal, and a line can't be written over."""


class Display(logging.Filter):
    """It filters what Snakemake would print, and follows the run from the same records."""

    def __init__(self, handler: logging.Handler) -> None:
        super().__init__()
        self._on_cluster, self._done, self._total, self._started = False, 0, 0, 0.0
        self._running: dict[int, Path] = {}
        self._stopped = threading.Event()
        self._ticker = threading.Thread(target=self._tick, daemon=True)
        handler.filters.insert(0, self)  # Before --quiet can hide a record from it.

    @classmethod
    def take_over(cls, workflow: Any) -> "Display | None":
        """Unless the command asks for Snakemake's own detail, or for silence."""
        output = workflow.output_settings
        is_silent = any(level.name == "ALL" for level in output.quiet or ())
        wants_detail = output.dryrun or output.verbose or output.printshellcmds or output.debug_dag
        if is_silent or wants_detail or not workflow.is_main_process:
            return None
        handlers = logging.getLogger("snakemake.logging").handlers
        return next((cls(each) for each in handlers if each.name == "DefaultStreamHandler"), None)

    def filter(self, record: logging.LogRecord) -> bool:
        about, event = vars(record), str(getattr(record, "event", ""))
        if event == "run_info" and "stats" in about:
            self._total = about["stats"]["total"]
        elif event == "job_info" and about["log"]:
            self._running[about["jobid"]] = Path(about["log"][0])
        elif event in ("job_finished", "job_error"):
            self._running.pop(about.get("job_id", about.get("jobid", 0)), None)
        elif event == "progress":
            self._done, self._total = about["done"], about["total"]
        message = record.getMessage()
        if message.startswith("Config file "):  # It warns that the defaults have been changed.
            return False
        if record.levelno <= logging.INFO:
            return not (self._started or event or message.startswith((*PREAMBLE, "Group jobs")))
        # A job that ends by itself has said why, and its command is too long to read.
        has_spoken = any(f"exit status {status}." in message for status in (1, 2, 130))
        is_told = has_spoken or (event == "job_error" and not self._on_cluster)
        if self._started and not is_told:
            print(end=LINE_START, file=sys.stderr)
        return not is_told

    def start(self, on_cluster: bool) -> None:
        self._on_cluster, self._started = on_cluster, time.monotonic()
        self._ticker.start()

    def stop(self) -> None:
        self._stopped.set()
        self._ticker.join()
        print(f"{LINE_START}{self._summary()}", file=sys.stderr, flush=True)

    def _tick(self) -> None:
        while not self._stopped.wait(0.25 if LINE_START else SECONDS_BETWEEN_LINES):
            line = "; ".join([self._summary(), *map(_doing, list(self._running.values()))])
            width = shutil.get_terminal_size().columns - 1 if LINE_START else 200
            end = "" if LINE_START else "\n"
            print(LINE_START + printable(line)[:width], end=end, file=sys.stderr, flush=True)

    def _summary(self) -> str:
        return (
            f"{self._done} of {self._total} steps done in {time.monotonic() - self._started:.0f} s"
        )


def _doing(log: Path) -> str:
    """A job's name, and how far its log says that it is."""
    name = f"{log.parent.name} {log.stem}"
    with suppress(OSError, IndexError):
        if (last := log.read_text("utf-8", "replace").splitlines()[-1]).endswith(" s left"):
            return f"{name} ({last})"
    return name
