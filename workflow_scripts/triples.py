"""Export the knowledge triples."""

from pathlib import Path

from spkgdiag.common.frames import load_frame, save_csv
from spkgdiag.reporting.triples import triples
from spkgdiag.workflow.job import run


def main(findings: Path, table: Path) -> None:
    save_csv(table, triples(load_frame(findings)))


if __name__ == "__main__":
    run(main)
