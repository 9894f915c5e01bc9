"""Read a dataset, and set its test labels aside."""

from pathlib import Path

from spkgdiag.common.documents import save_json
from spkgdiag.common.frames import save_csv, save_frame
from spkgdiag.records.benchmarks.base import read_benchmark
from spkgdiag.records.provenance import Provenance
from spkgdiag.records.schema import withhold_test_labels
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.sources import input_files
from spkgdiag.records.user_files import DROPPED, Dataset, read_dataset
from spkgdiag.workflow.job import run


def main(
    dataset: str,
    source: DatasetSettings | None,
    records: Path,
    test_labels: Path,
    dropped: Path,
    provenance: Path,
    files: tuple[Path, ...] = (),
) -> None:
    if source:
        read, files = read_dataset(source), tuple(input_files(source))
    else:
        read = Dataset(read_benchmark(dataset, files), DROPPED.to_frame(), ["split as published"])
    blinded, labels = withhold_test_labels(read.reported().records)
    save_frame(records, blinded)
    save_frame(test_labels, labels)
    save_csv(dropped, read.dropped)
    save_json(provenance, Provenance.of(read.records, read.dropped, read.notes, files))


if __name__ == "__main__":
    run(main)
