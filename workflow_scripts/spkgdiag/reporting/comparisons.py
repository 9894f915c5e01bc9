"""How sure the differences between methods are."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from scipy import stats

from spkgdiag.common.arrays import Floats
from spkgdiag.reporting.metrics import wilson_interval
from spkgdiag.reporting.patients import by_patient


def paired_difference(differences: Floats, overlap: float = 0) -> dict[str, float]:
    """The mean difference, the half-width of its 95% interval, and a two-sided t-test's p.

    Folds share training records, so their differences aren't independent. `overlap`, held-out
    over training records, corrects for that (Nadeau and Bengio, 2003).
    """
    count, mean = len(differences), float(np.mean(differences))
    if count < 2:
        return {"difference": mean, "margin": 1.0, "p_value": 1.0}
    error = math.sqrt(np.var(differences, ddof=1) * (1 / count + overlap))
    p_value = 2 * stats.t.sf(abs(mean) / error, count - 1) if error else float(mean == 0)
    margin = stats.t.ppf(0.975, count - 1) * error
    return {"difference": mean, "margin": float(margin), "p_value": float(p_value)}


def statistics(metrics: pl.DataFrame, outcomes: pl.DataFrame) -> pl.DataFrame:
    """Each method on the test records, paired with the baseline that did best there."""
    summary = (
        metrics.drop_nulls("seed")
        .group_by("dataset", "method", "key", "role", maintain_order=True)
        .agg(
            pl.mean("accuracy", "macro_f1", "top3"),
            pl.first("n_test"),
            seed_sd=pl.std("accuracy"),
            **wilson_interval(pl.mean("accuracy"), pl.mean("n_effective")),
        )
    )
    hits = (
        outcomes.drop_nulls("seed")
        .group_by("dataset", "key", "record")
        .agg(pl.first("group"), hit=(pl.col("label") == pl.col("predicted")).mean())
        .sort("record")
    )
    rows = []
    for row in summary.iter_rows(named=True):
        dataset = row["dataset"]
        baselines = summary.filter(role="baseline", dataset=dataset).to_dicts()
        best = max(
            baselines, key=lambda each: each["accuracy"], default={"key": None, "method": None}
        )
        test: dict[str, float | None] = dict.fromkeys(["difference", "margin", "p_value"])
        if best["key"] not in (None, row["key"]):
            ours, theirs = (hits.filter(dataset=dataset, key=each["key"]) for each in (row, best))
            leads = (ours["hit"] - theirs["hit"]).to_numpy()
            test |= paired_difference(by_patient(leads, ours["group"].to_numpy()))
        rows.append(row | {"best_baseline": best["method"]} | test)
    return _keys_last(pl.DataFrame(rows, infer_schema_length=None), "key", "role")


def class_recall(outcomes: pl.DataFrame) -> pl.DataFrame:
    by_class = outcomes.drop_nulls("seed").group_by("dataset", "method", "key", "label")
    right = pl.col("label") == pl.col("predicted")
    recall = by_class.agg(recall=right.mean(), n_test=pl.col("record").n_unique())
    return _keys_last(recall.sort("dataset", "method", "label"), "key")


def cross_validation(folds: pl.DataFrame) -> pl.DataFrame:
    """Each contender's mean accuracy, and the tuned recipe's lead over it in the same folds."""
    rows = []
    for (dataset,), own in folds.sort("repeat", "fold", maintain_order=True).group_by(
        "dataset", maintain_order=True
    ):
        tuned, overlap = own.filter(key="tuned")["accuracy"], _overlap(own)
        for (key, role, name), scores in own.group_by("key", "role", "name", maintain_order=True):
            lead = paired_difference((tuned - scores["accuracy"]).to_numpy(), overlap)
            about = {"dataset": dataset, "role": "tuned" if key == "tuned" else role}
            about |= {"name": name, "folds": len(scores)}
            rows.append(about | {"accuracy": scores["accuracy"].mean()} | lead | {"key": key})
    return pl.DataFrame(rows).rename({"difference": "tuned_lead"})


def against_best_baseline(cross_validated: pl.DataFrame) -> pl.DataFrame:
    """A row a dataset."""
    baselines = cross_validated.filter(role="baseline")
    return baselines.filter(
        pl.int_range(pl.len()).over("dataset") == pl.col("accuracy").arg_max().over("dataset")
    )


def sweep(points: Sequence[tuple[Mapping[str, Any], pl.DataFrame]]) -> pl.DataFrame:
    """Each point's values with its scores in the folds, as a row a dataset, method and setting."""
    rows, keys = [], dict.fromkeys(key for values, _ in points for key in values)
    for values, folds in points:
        setting = ", ".join(f"{key}={value}" for key, value in values.items())
        for (dataset, method), own in folds.group_by("dataset", "name", maintain_order=True):
            mean = paired_difference(own["accuracy"].to_numpy(), _overlap(own))
            scores = {"accuracy": mean["difference"], "margin": mean["margin"]}
            scores |= {"macro_f1": float(own["macro_f1"].to_numpy().mean())}
            about = {"dataset": dataset, "method": method, "setting": setting, **keys, **values}
            rows.append(about | scores | {"folds": len(own)})
    return pl.DataFrame(rows, infer_schema_length=None).sort("dataset", maintain_order=True)


def _overlap(folds: pl.DataFrame) -> float:
    """A fold's held-out records over its training records."""
    return 1 / (folds["fold"].n_unique() - 1)


def _keys_last(table: pl.DataFrame, *keys: str) -> pl.DataFrame:
    return table.select(pl.exclude(keys), *keys)
