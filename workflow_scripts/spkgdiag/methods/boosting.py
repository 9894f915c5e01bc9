"""Gradient-boosted trees, with the size and rounds that held-out training records reward."""

from typing import Any, Self

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers, log_softmax
from spkgdiag.features.tokens import TokenFeatures
from spkgdiag.methods.base import Context, LeftOutError, Method, MethodSpec, register_method
from spkgdiag.methods.scikit_learn import Splits, held_out_splits

TREES = ({"num_leaves": 2, "learning_rate": 0.5}, {"num_leaves": 6, "learning_rate": 0.2})
SETTINGS = {
    "objective": "multiclass",
    "feature_fraction_bynode": 0.3,
    "min_data_in_leaf": 3,
    "lambda_l2": 1,
    "max_delta_step": 2,
    "max_bin": 15,
    "num_threads": 1,
    "force_row_wise": True,
    "verbosity": -1,
}
MOST_ROUNDS, PATIENCE = 400, 8
MOST_FEATURES = 1200
"""Each tree searches the features, so text's thousands would take minutes a class."""
MOST_CLASSES = 200
"""Each round grows a tree for each class."""


@register_method
class Boosting(Method):
    spec = MethodSpec("boosting", "Gradient boosting", is_slow=True)

    def fit(self, records: pl.DataFrame, targets: Integers, context: Context) -> Self:
        if (classes := targets.max() + 1) > MOST_CLASSES:
            raise LeftOutError(
                f"Gradient boosting is left out, as {classes:,} classes would take it too long."
            )
        try:
            import lightgbm
        except (ImportError, OSError) as error:
            raise LeftOutError(
                "Gradient boosting is left out, as LightGBM does not load. "
                "On macOS it needs 'brew install libomp'."
            ) from error
        from sklearn.feature_selection import SelectKBest, chi2

        self._tokens = TokenFeatures(context.settings)
        features = self._tokens.fit_transform(records)
        telling = SelectKBest(chi2, k=min(MOST_FEATURES, features.shape[1])).fit(features, targets)
        self._columns, settings = telling.get_support(), SETTINGS | {"num_class": classes}
        data = lightgbm.Dataset(sp.csr_matrix(features[:, self._columns]), targets, params=settings)
        splits = held_out_splits(records, targets)
        trials = (_trial(settings | trees, data, splits) for trees in TREES)
        _, rounds, best = min(trials, key=lambda trial: trial[0])
        seeded = (best | {"seed": seed % 2**31} for seed in context.seeds)
        self._models = [lightgbm.train(each, data, rounds) for each in seeded]
        return self

    def predict_log_proba(self, records: pl.DataFrame) -> Floats:
        features = sp.csr_matrix(self._tokens.transform(records)[:, self._columns])
        logits = [model.predict(features, raw_score=True, num_threads=1) for model in self._models]
        return log_softmax(np.stack(logits))


def _trial(settings: dict[str, Any], data: Any, splits: Splits) -> tuple[float, int, Any]:
    import lightgbm

    stop = lightgbm.early_stopping(PATIENCE, verbose=False, min_delta=2e-3)
    history: Any = lightgbm.cv(settings, data, MOST_ROUNDS, splits, callbacks=[stop])
    losses = history["valid multi_logloss-mean"]
    return losses[-1], len(losses), settings
