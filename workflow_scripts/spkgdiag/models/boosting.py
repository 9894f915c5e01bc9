"""Gradient-boosted trees, with as many rounds as held-out training records reward."""

from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers

MOST_ROUNDS = 400
PATIENCE = 10
HELD_OUT = 0.15


@dataclass
class Boosting:
    leaves: int
    seed: int = 0

    def with_seed(self, seed: int) -> "Boosting":
        return replace(self, seed=seed)

    def fit(self, features: sp.csr_array, labels: Integers) -> None:
        import lightgbm  # The other baselines need not load it.

        classes, numbers = np.unique(labels, return_inverse=True)
        settings = {
            "objective": "multiclass",
            "num_class": len(classes),
            "num_leaves": self.leaves,
            "learning_rate": 0.15,
            "feature_fraction": 0.3,
            "min_data_in_leaf": 3,
            "lambda_l2": 1,
            "max_delta_step": 2,
            "max_bin": 15,
            "seed": self.seed % 2**31,
            "num_threads": 1,
            "force_col_wise": True,
            "verbosity": -1,
        }
        everyone = lightgbm.Dataset(sp.csr_matrix(features), numbers, params=settings)
        order = np.random.default_rng(self.seed).permutation(len(labels))
        held, seen = np.split(order, [max(1, int(HELD_OUT * len(order)))])
        trial = lightgbm.train(
            settings,
            everyone.subset(seen.tolist()),
            MOST_ROUNDS,
            [everyone.subset(held.tolist())],
            callbacks=[lightgbm.early_stopping(PATIENCE, verbose=False, min_delta=1e-3)],
        )
        self._trees = lightgbm.train(settings, everyone, max(1, trial.best_iteration))

    def predict_proba(self, features: sp.csr_array) -> Floats:
        return np.asarray(self._trees.predict(sp.csr_matrix(features), num_threads=1))
