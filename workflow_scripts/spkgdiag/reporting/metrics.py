"""Scoring predictions against held-out labels."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from spkgdiag.common.arrays import Floats, Integers, Mask
from spkgdiag.experiments.predictions import Predictions
from spkgdiag.reporting.patients import effective_size

Z_95 = 1.959963984540054
DECLINED = 0
"""Classes are numbered from 1."""


def outcomes(predictions: Predictions, labels: pl.DataFrame) -> pl.DataFrame:
    """Each seed's call on each record. The rows with no seed are the seeds' ensemble, as it is
    saved: where it declines, it calls nothing."""
    given, frames = predictions, []
    among, diseases = (
        (given.among, given.diseases) if given.among.size else (given.scores, given.classes)
    )
    for number, seed in enumerate([*given.seeds.tolist(), None]):
        main, several = (a.mean(0) if seed is None else a[number] for a in (given.scores, among))
        answered = ~np.isin(np.arange(len(labels)), given.declined if seed is None else [])
        called = judge_calls(
            top_five(main, given.classes), top_five(several, diseases), answered, labels
        )
        frames.append(called.with_row_index("record").with_columns(seed=pl.lit(seed, pl.Int64)))
    return pl.concat(frames)


def top_five(scores: Floats, names: Sequence[str] | NDArray[np.str_]) -> pl.Series:
    """A list for each record, the highest first, and of equal ones the earlier."""
    left, best = scores.copy(), []
    for _ in range(min(5, len(names))):
        best.append(left.argmax(axis=1))
        left[np.arange(len(left)), best[-1]] = -np.inf
    named = pl.Series(names, dtype=pl.String)
    return pl.select(pl.concat_list([named.gather(places) for places in best])).to_series()


def judge_calls(
    main: pl.Series, among: pl.Series, answered: Mask, labels: pl.DataFrame
) -> pl.DataFrame:
    """The `top_five` as the main diagnosis and as any diagnosis, held against the truth."""
    truth = pl.concat_list("label", pl.col("other_labels").fill_null([]))
    given = labels.with_columns(main=main, among=among, answered=answered)
    return given.select(
        "label",
        predicted=pl.when("answered").then(pl.col("main").list.first()),
        in_top3=pl.col("main").list.head(3).list.contains(pl.col("label")) & pl.col("answered"),
        in_top5=pl.col("main").list.contains(pl.col("label")) & pl.col("answered"),
        diagnoses=truth.list.len(),
        recalled=truth.list.set_intersection("among").list.len() * pl.col("answered"),
    )


def score_seeds(calls: pl.DataFrame) -> pl.DataFrame:
    """A row for each seed of some `outcomes`. A class that training never saw counts as missed."""
    seeds = calls.group_by("seed", maintain_order=True)
    return pl.DataFrame(
        [{"seed": seed, **score_calls(own), "n_test": len(own)} for (seed,), own in seeds]
    )


def score_calls(calls: pl.DataFrame) -> dict[str, float]:
    numbers = pl.concat([calls["label"], calls["predicted"]]).rank("dense").fill_null(DECLINED)
    shares = calls.select(
        top3=pl.mean("in_top3"),
        top5=pl.mean("in_top5"),
        recall_at_5=pl.sum("recalled") / pl.sum("diagnoses"),
        declined=pl.col("predicted").is_null().mean(),
    )
    return score(*np.split(numbers.to_numpy().astype(np.int64), 2)) | shares.row(0, named=True)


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
