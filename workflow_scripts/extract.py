"""Gather the shards' findings, in the records' order."""

from pathlib import Path

import polars as pl

from spkgdiag.common.frames import load_frame, save_frame
from spkgdiag.records.findings import vocabulary
from spkgdiag.records.limits import refuse_many_symptoms, refuse_oversized
from spkgdiag.workflow.job import run


def main(dataset: str, shards: list[Path], findings: Path) -> None:
    read = pl.concat(map(load_frame, shards)).sort("place").drop("place")
    refuse_oversized(read, lambda record: f"{dataset}'s record '{read['id'][record]}'")
    classes = read["label"].drop_nulls().n_unique()
    refuse_many_symptoms(dataset, len(vocabulary(read["findings"])), classes)
    save_frame(findings, read)


if __name__ == "__main__":
    run(main)
