"""Scoring predictions against held-out labels."""

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Integers
from spkgdiag.experiments.predictions import Predictions
from spkgdiag.reporting.patients import effective_size

Z_95 = 1.959963984540054
DECLINED = 0
"""Classes are numbered from 1."""


def outcomes(predictions: Predictions, labels: pl.Series) -> pl.DataFrame:
    """Each seed's call on each record. The rows with no seed are the seeds' ensemble, as it is
    saved: where it declines, it calls nothing."""
    classes, truth = predictions.classes, np.array(labels.to_list())
    seeds, frames = [*predictions.seeds.tolist(), None], []
    for seed, scores in zip(seeds, [*predictions.scores, predictions.scores.mean(0)], strict=True):
        best = classes[np.argsort(-scores, axis=1, kind="stable")[:, :3]]
        calls = {
            "label": truth,
            "predicted": best[:, 0],
            "in_top3": (best == truth[:, None]).any(1),
        }
        frame = pl.DataFrame(calls).with_row_index("record")
        if seed is None:
            answered = ~pl.col("record").is_in(
                pl.Series(predictions.declined, dtype=pl.UInt32).implode()
            )
            frame = frame.with_columns(
                pl.when(answered).then("predicted"), pl.col("in_top3") & answered
            )
        frames.append(frame.with_columns(seed=pl.lit(seed, pl.Int64)))
    return pl.concat(frames)


def score_seeds(calls: pl.DataFrame) -> pl.DataFrame:
    """A row for each seed of some `outcomes`. A class that training never saw counts as missed."""
    rows = []
    for (seed,), own in calls.group_by("seed", maintain_order=True):
        numbers = (
            pl.concat([own["label"], own["predicted"]]).rank("dense").fill_null(DECLINED).to_numpy()
        )
        truth, predicted = np.split(numbers.astype(np.int64), 2)
        rows.append(
            {
                "seed": seed,
                **score(truth, predicted),
                "top3": own["in_top3"].mean(),
                "declined": own["predicted"].null_count() / len(own),
                "n_test": len(own),
            }
        )
    return pl.DataFrame(rows)


def score_test_set(calls: pl.DataFrame) -> pl.DataFrame:
    """More on each seed, from `outcomes` that have each record's `group` and whether training has
    `seen` its input."""
    hit = pl.col("label").eq_missing(pl.col("predicted")).cast(pl.Float64)
    seeds = calls.with_columns(hit=hit).group_by("seed", maintain_order=True)
    sizes = [effective_size(own["hit"].to_numpy(), own["group"].to_numpy()) for _, own in seeds]
    return seeds.agg(
        n_patients=pl.col("group").n_unique(),
        n_seen=pl.col("seen").sum(),
        accuracy_seen=pl.col("hit").filter("seen").mean(),
        accuracy_unseen=pl.col("hit").filter(~pl.col("seen")).mean(),
    ).select(pl.exclude("seed"), n_effective=pl.Series(sizes))


def score(truth: Integers, predicted: Integers) -> dict[str, float]:
    # Counted here because importing scikit-learn would take most of the job's time.
    classes = max(truth.max(), predicted.max()) + 1
    cases, calls, hits = (
        np.bincount(numbers, minlength=classes)
        for numbers in (truth, predicted, truth[truth == predicted])
    )
    calls[DECLINED] = 0
    occurs = cases + calls > 0
    f1 = 2 * hits[occurs] / (cases + calls)[occurs]
    return {
        "accuracy": float(hits.sum() / len(truth)),
        "macro_f1": float(f1.mean()),
        "weighted_f1": float(np.average(f1, weights=cases[occurs])),
    }


def wilson_interval(accuracy: pl.Expr, records: pl.Expr) -> dict[str, pl.Expr]:
    """The 95% interval of an accuracy that was measured on so many independent records."""
    pull = Z_95**2 / records
    centre = (accuracy + pull / 2) / (1 + pull)
    reach = (pull * (accuracy * (1 - accuracy) + pull / 4)).sqrt() / (1 + pull)
    return {"ci_low": centre - reach, "ci_high": centre + reach}
