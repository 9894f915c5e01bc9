"""Scikit-learn's label spreading, the usual way to learn from unlabelled records."""

import warnings
from typing import Self

import numpy as np
import polars as pl

from spkgdiag.common.arrays import UNLABELLED, Floats, Integers
from spkgdiag.features.tokens import TokenFeatures, unit_rows
from spkgdiag.methods.base import Context, Method, MethodSpec, register_method

NEIGHBOURS, ALPHA = 16, 0.8
MOST_UNLABELLED = 8000
"""Its search takes time with the square of the records."""


@register_method
class Spreading(Method):
    spec = MethodSpec(
        "label_spreading", "LabelSpreading", tables=(), cross_validated=False, uses_unlabelled=True
    )

    def fit(self, records: pl.DataFrame, targets: Integers, context: Context) -> Self:
        from sklearn.exceptions import ConvergenceWarning  # The workflow only reads the spec.
        from sklearn.semi_supervised import LabelSpreading

        is_labelled, self._featurizer = targets != UNLABELLED, TokenFeatures(context.settings)
        kept = is_labelled | (np.random.default_rng(0).permutation(len(targets)) < MOST_UNLABELLED)
        features = unit_rows(self._featurizer.fit_transform(records))[kept]
        spreading = LabelSpreading("knn", n_neighbors=min(NEIGHBOURS, kept.sum()), alpha=ALPHA)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self._fitted = spreading.fit(features, np.where(is_labelled, targets, -1)[kept])
        return self

    def predict_log_proba(self, records: pl.DataFrame) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):  # No label reaches some records.
            chances = self._fitted.predict_proba(unit_rows(self._featurizer.transform(records)))
            return np.asarray(np.log(np.nan_to_num(chances, nan=1 / chances.shape[1])))
