"""Write what cross-validation found."""

from pathlib import Path

from spkgdiag.reporting.comparisons import cross_validation
from spkgdiag.reporting.tables import load_frames, save_table
from spkgdiag.workflow.job import run


def main(scores: list[Path], table: Path, parts: Path) -> None:
    summary = cross_validation(load_frames(scores))
    save_table(table, summary)
    added = summary.filter(role="part").rename({"name": "part"})
    save_table(parts, added.pivot("dataset", index="part", values="tuned_lead"))


if __name__ == "__main__":
    run(main)
