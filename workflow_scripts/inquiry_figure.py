"""Plot accuracy by the questions allowed."""

from pathlib import Path

from spkgdiag.reporting.figures import inquiry_figure, save_figure
from spkgdiag.reporting.tables import load_table
from spkgdiag.workflow.job import run


def main(table: Path, figure: Path) -> None:
    save_figure(figure, inquiry_figure(load_table(table)))


if __name__ == "__main__":
    run(main)
