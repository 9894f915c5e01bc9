"""Read a dataset, and set its test labels aside."""

from pathlib import Path

from spkgdiag.common.frames import save_csv, save_frame
from spkgdiag.records.benchmarks import read_benchmark
from spkgdiag.records.schema import withhold_test_labels
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.user_files import DROPPED, Dataset, read_dataset
from spkgdiag.workflow.job import logger, run


def main(
    dataset: str,
    source: DatasetSettings | None,
    records: Path,
    test_labels: Path,
    dropped: Path,
    files: tuple[Path, ...] = (),
) -> None:
    if source:
        read = read_dataset(source)
    else:
        read = Dataset(read_benchmark(dataset, files), DROPPED.to_frame(), [])
    for note in read.notes:
        logger.info("%s", note)
    blinded, labels = withhold_test_labels(read.records)
    save_frame(records, blinded)
    save_frame(test_labels, labels)
    save_csv(dropped, read.dropped)


if __name__ == "__main__":
    run(main)
