"""Export the knowledge triples."""

from pathlib import Path

import polars as pl

from spkgdiag.common.documents import load_json
from spkgdiag.common.frames import load_frame, save_csv
from spkgdiag.extraction.reader import Reader
from spkgdiag.reporting.triples import triples
from spkgdiag.workflow.job import run


def main(findings: Path, reader: Path, table: Path) -> None:
    is_mined = pl.col("symptom").is_in(list(load_json(reader, Reader).phrases))
    save_csv(table, triples(load_frame(findings)).filter(~is_mined))


if __name__ == "__main__":
    run(main)
