"""Write the comparison on users' datasets."""

from pathlib import Path

from spkgdiag.reporting.tables import load_frames, save_table, table2
from spkgdiag.workflow.job import run


def main(metrics: list[Path], table: Path, saved: str | None) -> None:
    save_table(table, table2(load_frames(metrics), saved))


if __name__ == "__main__":
    run(main)
