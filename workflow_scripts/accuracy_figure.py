"""Plot each method's accuracy."""

from pathlib import Path

import polars as pl

from spkgdiag.reporting.figures import accuracy_figure, save_figure
from spkgdiag.reporting.tables import PUBLISHED, load_table
from spkgdiag.workflow.job import run


def main(statistics: Path, figure: Path) -> None:
    measured = load_table(statistics)
    paper = load_table(PUBLISHED).filter(
        pl.col("dataset").is_in(measured["dataset"].implode()), table=1, method="SPKGDiag"
    )
    save_figure(figure, accuracy_figure(measured, dict(paper.select("dataset", "accuracy").rows())))


if __name__ == "__main__":
    run(main)
