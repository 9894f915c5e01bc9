"""Gather the shards' findings, in the records' order, and drop what no model may keep."""

from pathlib import Path

import polars as pl

from spkgdiag.common.documents import load_json
from spkgdiag.common.frames import load_frame, save_frame
from spkgdiag.extraction.reader import Reader
from spkgdiag.records.findings import vocabulary
from spkgdiag.records.limits import refuse_many_symptoms, refuse_oversized
from spkgdiag.reporting.cut import Cut
from spkgdiag.reporting.seen import seen_in_training
from spkgdiag.workflow.job import logger, run


def main(dataset: str, shards: list[Path], reader: Path, findings: Path, seen: Path) -> None:
    read = pl.concat(map(load_frame, shards)).sort("place").drop("place")
    refuse_oversized(read, lambda record: f"{dataset}'s record '{read['id'][record]}'")
    if read["text"].count():
        logger.info("%s", Cut.of(read))
    save_frame(seen, seen_in_training(read).to_frame())
    read = load_json(reader, Reader).shareable(read)
    classes = read["label"].drop_nulls().n_unique()
    refuse_many_symptoms(dataset, len(vocabulary(read["findings"])), classes)
    save_frame(findings, read)


if __name__ == "__main__":
    run(main)
