"""Write the comparison on users' datasets."""

from pathlib import Path

from spkgdiag.common.frames import save_csv
from spkgdiag.reporting.tables import load_metrics, table2
from spkgdiag.workflow.job import run


def main(metrics: list[Path], table: Path, saved: str | None) -> None:
    save_csv(table, table2(load_metrics(metrics), saved))


if __name__ == "__main__":
    run(main)
