"""Look for leaks between labels and inputs, and between the splits."""

from pathlib import Path

from spkgdiag.common.documents import load_json, save_json
from spkgdiag.common.frames import load_frame
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.records.schema import restore_test_labels
from spkgdiag.reporting.audit import audit
from spkgdiag.workflow.job import logger, run


def main(
    records: Path, test_labels: Path, findings: Path, seen: Path, preprocessor: Path, report: Path
) -> None:
    labelled = restore_test_labels(load_frame(records), load_frame(test_labels))
    inputs = load_frame(findings).select("findings", "text", "characters_cut")
    checks = audit(
        labelled, inputs, load_frame(seen)["seen"], load_json(preprocessor, Preprocessor).verdicts
    )
    save_json(report, checks)
    for warning in checks["warnings"]:
        logger.warning("%s", warning)


if __name__ == "__main__":
    run(main)
