"""Write intervals, paired tests and per-class recall."""

from pathlib import Path

from spkgdiag.reporting.comparisons import class_recall, statistics
from spkgdiag.reporting.tables import load_frames, save_table
from spkgdiag.workflow.job import run


def main(metrics: list[Path], calls: list[Path], table: Path, recall: Path) -> None:
    called = load_frames(calls)
    save_table(table, statistics(load_frames(metrics), called))
    save_table(recall, class_recall(called))


if __name__ == "__main__":
    run(main)
