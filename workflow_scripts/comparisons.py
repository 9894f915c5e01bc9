"""Write how sure the differences are, on test records and in cross-validation."""

from pathlib import Path

from spkgdiag.reporting import comparisons
from spkgdiag.reporting.tables import load_frames, save_table
from spkgdiag.workflow.job import run


def on_test(metrics: list[Path], calls: list[Path], table: Path, recall: Path) -> None:
    called = load_frames(calls)
    save_table(table, comparisons.statistics(load_frames(metrics), called))
    save_table(recall, comparisons.class_recall(called))


def cross_validation(scores: list[Path], table: Path, parts: Path) -> None:
    summary = comparisons.cross_validation(load_frames(scores))
    save_table(table, summary)
    added = summary.filter(role="part").rename({"name": "part"})
    save_table(parts, added.pivot("dataset", index="part", values="tuned_lead"))


if __name__ == "__main__":
    run(on_test, cross_validation)
