"""Score the interviews at each limit of questions."""

from pathlib import Path

import numpy as np
import polars as pl

from spkgdiag.common.arrays import load_arrays
from spkgdiag.common.frames import load_frame
from spkgdiag.reporting.tables import save_table
from spkgdiag.workflow.job import run


def main(interviews: list[Path], test_labels: list[Path], table: Path, titles: list[str]) -> None:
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
    run(main)
