"""Score one method's predictions against the test labels."""

from pathlib import Path

import polars as pl

from spkgdiag.common.arrays import load_arrays
from spkgdiag.common.frames import load_frame, save_frame
from spkgdiag.experiments.predictions import Predictions
from spkgdiag.reporting.metrics import outcomes, score_seeds, score_test_set
from spkgdiag.workflow.job import run


def main(
    predictions: Path,
    test_labels: Path,
    findings: Path,
    seen: Path,
    metrics: Path,
    calls: Path,
    dataset_title: str,
    method: str,
    method_title: str,
    about: dict[str, str | None],
) -> None:
    predicted = Predictions(**load_arrays(predictions))
    if not len(predicted.seeds):  # The method could not run here, so it has no rows.
        for file in (metrics, calls):
            save_frame(file, pl.DataFrame(schema={"seed": pl.Int64}))
        return
    truth = load_frame(test_labels).drop("id").with_columns(load_frame(seen))
    called = outcomes(predicted, truth)
    called = called.hstack(truth.select("group", "seen")[called["record"]])
    extractors = load_frame(findings, ["extractor"])["extractor"].unique().sort()
    about |= {
        "extractor": " and ".join(extractors),
        "note": str(predicted.note) or None,
        "key": method,
    }
    named = pl.lit(dataset_title).alias("dataset"), pl.lit(method_title).alias("method"), pl.all()
    details = {key: pl.lit(text, pl.String) for key, text in about.items()}
    scores = score_seeds(called).hstack(score_test_set(called))
    save_frame(metrics, scores.select(*named, **details))
    save_frame(calls, called.select(*named, key=pl.lit(method)))


if __name__ == "__main__":
    run(main)
