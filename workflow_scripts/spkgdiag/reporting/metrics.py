"""Scoring predictions. No other code reads test labels."""

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Integers
from spkgdiag.models.predictions import Predictions


def score_seeds(predictions: Predictions, labels: pl.Series) -> pl.DataFrame:
    """A row a seed. A class that training never saw counts as missed."""
    names = np.concatenate([predictions.classes, labels.to_list()])
    numbers = np.unique(names, return_inverse=True)[1]
    classes, truth = np.split(numbers, [len(predictions.classes)])
    rows = (
        {"seed": int(seed), **score(truth, classes[scores.argmax(axis=1)]), "n_test": len(truth)}
        for seed, scores in zip(predictions.seeds, predictions.scores, strict=True)
    )
    return pl.DataFrame(rows)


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
