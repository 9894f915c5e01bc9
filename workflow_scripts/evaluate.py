"""Score one method's predictions against the test labels."""

from pathlib import Path

import polars as pl

from spkgdiag.common.arrays import load_arrays
from spkgdiag.common.frames import load_frame, save_frame
from spkgdiag.models.predictions import Predictions
from spkgdiag.reporting.metrics import score_seeds
from spkgdiag.workflow.job import run


def main(
    predictions: Path,
    test_labels: Path,
    findings: Path,
    metrics: Path,
    about: dict[str, str | None],
) -> None:
    scores = score_seeds(Predictions(**load_arrays(predictions)), load_frame(test_labels)["label"])
    about["extractor"] = " and ".join(load_frame(findings)["extractor"].unique().sort())
    described = scores.with_columns(**{key: pl.lit(text, pl.String) for key, text in about.items()})
    save_frame(metrics, described.select("dataset", "method", pl.exclude("dataset", "method")))


if __name__ == "__main__":
    run(main)
