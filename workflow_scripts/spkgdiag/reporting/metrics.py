"""Scoring predictions. No other code reads test labels."""

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Integers
from spkgdiag.models.predictions import Predictions

Z_95 = 1.959963984540054


def score_seeds(predictions: Predictions, labels: pl.Series) -> pl.DataFrame:
    """A row a seed, then one with no seed for their ensemble.

    A class that training never saw counts as missed.
    """
    names = np.concatenate([predictions.classes, labels.to_list()])
    numbers = np.unique(names, return_inverse=True)[1]
    classes, truth = np.split(numbers, [len(predictions.classes)])
    seeds = [*predictions.seeds.tolist(), None]
    rows = (
        {"seed": seed, **score(truth, classes[scores.argmax(axis=1)]), "n_test": len(truth)}
        for seed, scores in zip(
            seeds, [*predictions.scores, predictions.scores.mean(0)], strict=True
        )
    )
    return pl.DataFrame(rows)


def wilson_interval(accuracy: pl.Expr, records: pl.Expr) -> dict[str, pl.Expr]:
    """The 95% interval of an accuracy that was measured on so many records."""
    pull = Z_95**2 / records
    centre = (accuracy + pull / 2) / (1 + pull)
    reach = (pull * (accuracy * (1 - accuracy) + pull / 4)).sqrt() / (1 + pull)
    return {"ci_low": centre - reach, "ci_high": centre + reach}


def score(truth: Integers, predicted: Integers) -> dict[str, float]:
    # Counted here because importing scikit-learn would take most of the job's time.
    classes = max(truth.max(), predicted.max()) + 1
    cases, calls, hits = (
        np.bincount(numbers, minlength=classes)
        for numbers in (truth, predicted, truth[truth == predicted])
    )
    occurs = cases + calls > 0
    f1 = 2 * hits[occurs] / (cases + calls)[occurs]
    return {
        "accuracy": float(hits.sum() / len(truth)),
        "macro_f1": float(f1.mean()),
        "weighted_f1": float(np.average(f1, weights=cases[occurs])),
    }
