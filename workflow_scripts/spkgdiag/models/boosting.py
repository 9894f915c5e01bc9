"""Gradient-boosted trees, with the size and rounds that held-out training records reward."""

from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np
import scipy.sparse as sp
from sklearn.feature_selection import SelectKBest, chi2

from spkgdiag.common.arrays import Floats, Integers

TREES = ({"num_leaves": 2, "learning_rate": 0.5}, {"num_leaves": 6, "learning_rate": 0.2})
MOST_ROUNDS, PATIENCE = 400, 8
MOST_FEATURES = 1200
"""Each tree searches the features, so text's thousands would take minutes a class."""


def boosting_scores(
    features: sp.csr_array,
    labels: Integers,
    splits: Sequence[tuple[Integers, Integers]],
    others: sp.csr_array,
    seeds: Sequence[int],
) -> list[Floats]:
    """Each seed's probabilities for `others`. `splits` are seen and held-out training records."""
    if features.shape[1] > MOST_FEATURES:
        telling = SelectKBest(chi2, k=MOST_FEATURES).fit(features, labels)
        features, others = telling.transform(features), telling.transform(others)
    settings = {
        "objective": "multiclass",
        "num_class": labels.max() + 1,
        "feature_fraction_bynode": 0.3,
        "min_data_in_leaf": 3,
        "lambda_l2": 1,
        "max_delta_step": 2,
        "max_bin": 15,
        "num_threads": 1,
        "force_row_wise": True,
        "verbosity": -1,
    }
    data = lightgbm.Dataset(sp.csr_matrix(features), labels, params=settings)
    trials = (_trial(settings | trees, data, splits) for trees in TREES)
    _, rounds, best = min(trials, key=lambda trial: trial[0])
    models = (lightgbm.train(best | {"seed": seed % 2**31}, data, rounds) for seed in seeds)
    return [np.asarray(model.predict(sp.csr_matrix(others), num_threads=1)) for model in models]


def _trial(
    settings: dict[str, Any], data: lightgbm.Dataset, splits: Sequence[tuple[Integers, Integers]]
) -> tuple[float, int, dict[str, Any]]:
    stop = lightgbm.early_stopping(PATIENCE, verbose=False, min_delta=2e-3)
    history: Any = lightgbm.cv(settings, data, MOST_ROUNDS, splits, callbacks=[stop])
    losses = history["valid multi_logloss-mean"]
    return losses[-1], len(losses), settings
