"""Write the tables."""

from pathlib import Path

import numpy as np
import polars as pl

from spkgdiag.common.arrays import load_arrays
from spkgdiag.common.frames import load_frame
from spkgdiag.records.schema import restore_test_labels
from spkgdiag.reporting import tables
from spkgdiag.reporting.datasets import class_counts, sizes
from spkgdiag.reporting.tables import load_frames, save_table
from spkgdiag.workflow.job import run


def table1(metrics: list[Path], table: Path) -> None:
    save_table(table, tables.table1(load_frames(metrics)))


def table2(metrics: list[Path], table: Path, saved: str) -> None:
    save_table(table, tables.table2(load_frames(metrics), saved))


def table3(metrics: list[Path], table: Path) -> None:
    save_table(table, tables.table3(load_frames(metrics)))


def all_metrics(table: Path) -> None:
    tables.write_all_metrics(table)


def datasets(
    findings: list[Path], test_labels: list[Path], table4: Path, table5: Path, titles: list[str]
) -> None:
    labelled = [
        (title, restore_test_labels(load_frame(records), load_frame(labels)))
        for title, records, labels in zip(titles, findings, test_labels, strict=True)
    ]
    save_table(table4, pl.concat(sizes(*dataset) for dataset in labelled))
    save_table(table5, pl.concat(class_counts(*dataset) for dataset in labelled))


def inquiry(
    interviews: list[Path], test_labels: list[Path], table: Path, titles: list[str]
) -> None:
    parts = []
    for title, path, labels in zip(titles, interviews, test_labels, strict=True):
        held, truth = load_arrays(path), np.array(load_frame(labels)["label"].to_list())
        columns = {
            "dataset": title,
            "max_questions": held["limits"],
            "accuracy": (held["classes"][held["calls"]] == truth).mean(axis=(0, 2)),
            "mean_questions": held["questions"],
            "symptom_recall": held["recall"],
        }
        parts.append(pl.DataFrame(columns))
    save_table(table, pl.concat(parts).fill_nan(None))


if __name__ == "__main__":
    run(table1, table2, table3, all_metrics, datasets, inquiry)
