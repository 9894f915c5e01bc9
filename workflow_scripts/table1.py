"""Write the benchmark comparison."""

from pathlib import Path

from spkgdiag.reporting.tables import load_frames, save_table, table1
from spkgdiag.workflow.job import run


def main(metrics: list[Path], table: Path) -> None:
    save_table(table, table1(load_frames(metrics)))


if __name__ == "__main__":
    run(main)
