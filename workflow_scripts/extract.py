"""List each record's findings."""

from pathlib import Path

from spkgdiag.common.frames import load_frame, save_frame
from spkgdiag.extraction.annotations import annotated_findings
from spkgdiag.workflow.job import run


def main(records: Path, findings: Path) -> None:
    save_frame(findings, annotated_findings(load_frame(records)).to_frame())


if __name__ == "__main__":
    run(main)
