"""Check the saved model's probabilities, sets and reasons on the test records."""

from pathlib import Path

import polars as pl

from spkgdiag.common.frames import load_frame, save_frame
from spkgdiag.diagnosis.folder import load_model
from spkgdiag.reporting.assessment import assess
from spkgdiag.workflow.job import run


def main(
    model: Path,
    findings: Path,
    test_labels: Path,
    checks: Path,
    dataset_title: str,
    threads: int,
) -> None:
    records, saved = load_frame(findings), load_model(model)
    saved.classifier.features.index.threads = threads
    blocks = saved.scored(records.filter(~pl.col("training")), reasons=True)
    labels = load_frame(test_labels)
    assessed = assess((scored for _, scored in blocks), saved.classifier.patients, labels)
    save_frame(checks, assessed.filter("answered").with_columns(dataset=pl.lit(dataset_title)))


if __name__ == "__main__":
    run(main)
