"""What happens around a whole run: the lock, the saved config, and the last words."""

import csv
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NoReturn

import yaml
from filelock import FileLock, Timeout
from tabulate import tabulate

from spkgdiag.common.errors import InputError
from spkgdiag.common.files import writing
from spkgdiag.workflow.config import SCHEMA, Config, parse_config
from spkgdiag.workflow.job import ERROR_MARK

RESULTS = Path("results")


class Run:
    def __init__(self, raw_config: Mapping[str, Any]) -> None:
        try:
            self.config: Config = parse_config(raw_config)
        except InputError as error:
            stop(str(error))
        # Snakemake's own lock outlives a killed run. The system releases this one.
        self._lock = FileLock(RESULTS / ".lock", thread_local=False)
        self._started_ns = 0

    def start(self, on_cluster: bool) -> None:
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            stop(f"Another run is using {RESULTS.resolve()}. Wait for it to end.")
        merged = RESULTS / "config.yaml"
        with writing(merged) as draft:
            values = SCHEMA.dump_python(self.config, mode="json")
            draft.write_text(yaml.safe_dump(values, sort_keys=False, allow_unicode=True), "utf-8")
        self._started_ns = merged.stat().st_mtime_ns
        if on_cluster and self.config.embedding.provider == "local":
            self._download_encoder()

    def _download_encoder(self) -> None:
        """Here, since compute nodes often have no network."""
        from spkgdiag.embedding.local import LocalEncoder

        try:
            LocalEncoder(self.config.embedding.model, "cpu").download()
        except InputError as error:
            stop(str(error))

    def succeed(self) -> None:
        from spkgdiag.reporting.tables import write_all_metrics  # A no-op needs no polars.

        write_all_metrics(RESULTS / "metrics.csv")
        for table in self._written("table[12].csv"):
            with table.open(encoding="utf-8", newline="") as file:
                header, *rows = csv.reader(file)
            print(f"\n{table}\n{tabulate(rows, header, floatfmt='.3f')}\n", flush=True)
        for model in self._written("*/model/model.json"):
            print(f"Saved model: {model.parent}")
        for report in self._written("report.html"):
            print(f"Report: {report}")
        print(f"The results are in {RESULTS.resolve()}", flush=True)

    def fail(self) -> None:
        """Repeat the jobs' own messages last, below Snakemake's account of the failure."""
        logs = (f"\n{log.read_text('utf-8')}" for log in self._written("logs/**/*.log"))
        messages = (log.partition(f"\n{ERROR_MARK}")[2].strip() for log in logs)
        for message in dict.fromkeys(filter(None, messages)):
            print(f"\n{ERROR_MARK}{message}\n", file=sys.stderr, flush=True)

    def _written(self, pattern: str) -> Iterator[Path]:
        paths = sorted(RESULTS.glob(pattern))
        return (path for path in paths if path.stat().st_mtime_ns >= self._started_ns)


def stop(message: str) -> NoReturn:
    print(f"{ERROR_MARK}{message}", file=sys.stderr)
    sys.exit(2)
