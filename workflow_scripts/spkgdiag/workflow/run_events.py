"""What happens around a whole run: the lock, the saved config, and the last words."""

import csv
import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NoReturn

import yaml
from filelock import FileLock, Timeout
from tabulate import tabulate

from spkgdiag.common.errors import InputError
from spkgdiag.common.files import close_folder, close_new_files, writing
from spkgdiag.common.terminal import ERROR_MARK, printable, show_error
from spkgdiag.workflow.config import SCHEMA, Config, parse_config
from spkgdiag.workflow.display import Display
from spkgdiag.workflow.forks import ADDRESS_VARIABLE, fork_server
from spkgdiag.workflow.slurm import mend_slurm_plugin
from spkgdiag.workflow.sweep import sweep_points

RESULTS = Path("results")
FILE_ONLY = ("weighted_f1", "n_patients", "n_seen", "accuracy_seen", "accuracy_unseen")
"""Columns that would make a table too wide for a terminal."""


class Run:
    def __init__(
        self, raw_config: Mapping[str, Any], chosen: Mapping[str, Any], display: Display | None
    ) -> None:
        try:
            self.config: Config = parse_config(raw_config, chosen)
            self.sweep = sweep_points(self.config)
        except InputError as error:
            stop(str(error))
        close_new_files()
        # Snakemake's own lock outlives a killed run. The system releases this one.
        self._lock = FileLock(RESULTS / ".lock", thread_local=False)
        self._started_ns, self._services = 0, ExitStack()
        self._display = display

    def size(self, dataset: str) -> tuple[int, int]:
        """Its training records and classes, which are 0 until `ingest` has counted them."""
        try:
            counted = json.loads((RESULTS / dataset / "provenance.json").read_bytes())
            return int(counted["train"]), int(counted["classes"])
        except (OSError, ValueError, KeyError):
            return 0, 0

    def start(self, on_cluster: bool, in_conda: bool) -> None:
        try:
            self._lock.acquire(blocking=False)
            self._prepare(on_cluster)
        except Timeout:
            stop(f"Another run is using {RESULTS.resolve()}. Wait for it to end.")
        except (InputError, OSError) as error:
            stop(str(error))
        if on_cluster or in_conda:
            os.environ.pop(ADDRESS_VARIABLE, None)
        else:
            self._services.enter_context(fork_server())
        if self._display:
            self._display.start(on_cluster)

    def _prepare(self, on_cluster: bool) -> None:
        cache = self.config.cache_dir
        for folder in (RESULTS, cache / "llm", cache / "embeddings"):
            close_folder(folder)
        merged = RESULTS / "config.yaml"
        with writing(merged) as draft:
            values = SCHEMA.dump_python(self.config, mode="json")
            draft.write_text(yaml.safe_dump(values, sort_keys=False, allow_unicode=True), "utf-8")
        self._started_ns = merged.stat().st_mtime_ns
        mend_slurm_plugin()
        if on_cluster and self.config.embedding.provider == "local":
            from spkgdiag.embedding.local import LocalEncoder

            # Here, since compute nodes often have no network.
            LocalEncoder(self.config.embedding.model, "cpu").download()

    def succeed(self) -> None:
        from spkgdiag.reporting.tables import write_all_metrics  # A no-op needs none of that.

        self._finish()
        write_all_metrics(RESULTS / "metrics.csv")
        for table in (*self._written("table[12].csv"), *self._written("sweep.csv")):
            with table.open(encoding="utf-8", newline="") as file:
                rows = [
                    {name: printable(cell) for name, cell in row.items() if name not in FILE_ONLY}
                    for row in csv.DictReader(file)
                ]
            print(f"\n{table}\n{tabulate(rows, 'keys', floatfmt='.3f')}\n", flush=True)
        self._say_what_is_large()
        self._say_what_is_left_out()
        for model in self._written("*/model/model.json"):
            print(f"Saved model: {model.parent}")
        for report in self._written("report.html"):
            print(f"Report: {report}")
        print(f"The results are in {RESULTS.resolve()}", flush=True)

    def fail(self) -> None:
        """Repeat the jobs' own messages last, below Snakemake's account of the failure."""
        self._finish()
        logs = (f"\n{log.read_text('utf-8')}" for log in self._written("logs/**/*.log"))
        messages = (log.partition(f"\n{ERROR_MARK}")[2].strip() for log in logs)
        for message in dict.fromkeys(filter(None, messages)):
            print(file=sys.stderr)
            show_error(message)

    def _finish(self) -> None:
        self._services.close()
        if self._display:
            self._display.stop()

    def _say_what_is_large(self) -> None:
        config = self.config
        for dataset in dict.fromkeys(file.parts[1] for file in self._written("*/methods/*/pred*")):
            size, limits = self.size(dataset), []
            if (seeds := len(config.seeds_for(*size))) < len(config.seeds):
                limits.append(f"{seeds} of the {len(config.seeds)} seeds")
            limits += [f"no '{key}'" for key in config.methods if not config.seeds_for(*size, key)]
            if limits:
                print(
                    f"{dataset} has {size[0]:,} training records and {size[1]:,} classes, so by "
                    f"default it gets {' and '.join(limits)}. To choose, set 'seeds' and 'methods' "
                    "with --config."
                )

    def _say_what_is_left_out(self) -> None:
        from spkgdiag.experiments.predictions import why_left_out

        for file in self._written("*/methods/*/predictions.npz"):
            if reason := why_left_out(file):
                print(printable(f"{file.parts[1]}, {file.parent.name}: {reason}"))

    def _written(self, pattern: str) -> Iterator[Path]:
        paths = sorted(RESULTS.glob(pattern))
        return (path for path in paths if path.stat().st_mtime_ns >= self._started_ns)


def stop(message: str) -> NoReturn:
    show_error(message)
    sys.exit(2)
