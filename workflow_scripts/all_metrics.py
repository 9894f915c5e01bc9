"""Write every seed's metrics."""

from pathlib import Path

from spkgdiag.reporting.tables import write_all_metrics
from spkgdiag.workflow.job import run


def main(table: Path) -> None:
    write_all_metrics(table)


if __name__ == "__main__":
    run(main)
