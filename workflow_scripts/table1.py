"""Write the benchmark comparison."""

from pathlib import Path

from spkgdiag.common.frames import save_csv
from spkgdiag.reporting.tables import load_metrics, table1
from spkgdiag.workflow.job import run


def main(metrics: list[Path], table: Path) -> None:
    save_csv(table, table1(load_metrics(metrics)))


if __name__ == "__main__":
    run(main)
