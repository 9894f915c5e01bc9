"""Read a dataset, and set its test labels aside."""

import logging
from pathlib import Path

from spkgdiag.common.frames import save_frame
from spkgdiag.records.benchmarks import read_benchmark
from spkgdiag.records.schema import withhold_test_labels
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.user_files import read_dataset
from spkgdiag.workflow.job import run


def main(
    dataset: str,
    source: DatasetSettings | None,
    files: list[Path],
    records: Path,
    test_labels: Path,
) -> None:
    table = (
        read_dataset(source.file, source.test_file) if source else read_benchmark(dataset, files)
    )
    blinded, labels = withhold_test_labels(table)
    save_frame(records, blinded)
    save_frame(test_labels, labels)
    counts = len(table) - len(labels), len(labels)
    logging.getLogger("spkgdiag").info("%d training and %d test records", *counts)


if __name__ == "__main__":
    run(main)
