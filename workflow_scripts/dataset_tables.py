"""Write the datasets' sizes and class counts."""

from pathlib import Path

import polars as pl

from spkgdiag.common.frames import load_frame
from spkgdiag.records.schema import restore_test_labels
from spkgdiag.reporting.datasets import class_counts, sizes
from spkgdiag.reporting.tables import save_table
from spkgdiag.workflow.job import run


def main(
    findings: list[Path], test_labels: list[Path], table4: Path, table5: Path, titles: list[str]
) -> None:
    datasets = [
        (title, restore_test_labels(load_frame(records), load_frame(labels)))
        for title, records, labels in zip(titles, findings, test_labels, strict=True)
    ]
    save_table(table4, pl.concat(sizes(*dataset) for dataset in datasets))
    save_table(table5, pl.concat(class_counts(*dataset) for dataset in datasets))


if __name__ == "__main__":
    run(main)
