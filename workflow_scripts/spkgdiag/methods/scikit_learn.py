"""Methods made of scikit-learn's classifiers."""

import math
import warnings
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers, log_softmax
from spkgdiag.features.base import Featurizer
from spkgdiag.features.tokens import TokenFeatures
from spkgdiag.methods.base import Context, Method
from spkgdiag.records.splits import cross_validation_folds

FOLDS = 4
ENOUGH_HELD_OUT = 1500
"""No further fold is tried once a choice rests on this many records."""

Splits = Sequence[tuple[Integers, Integers]]


class ScikitLearnMethod(Method):
    """Takes the best of some `estimators` on the best of some `featurizers`, by cross-validation
    on training records. One with a `random_state` of None is then fitted once for each seed.

    >>> from sklearn.tree import DecisionTreeClassifier
    >>> from spkgdiag.methods.base import MethodSpec
    >>> class Tree(ScikitLearnMethod):
    ...     spec = MethodSpec("tree", "Decision tree")
    ...     def estimators(self):
    ...         return [DecisionTreeClassifier(max_depth=depth) for depth in (1, 4)]
    >>> Diagnoser(method=Tree(), seeds=[0]).fit(texts, labels).score(texts, labels) > 0.9
    True
    """

    @abstractmethod
    def estimators(self) -> Sequence[Any]:
        """Unfitted classifiers that take a sparse matrix."""

    def featurizers(self, context: Context) -> Sequence[Featurizer]:
        return [TokenFeatures(context.settings)]

    def fit(self, records: pl.DataFrame, targets: Integers, context: Context) -> Self:
        self._classes, splits = int(targets.max()) + 1, held_out_splits(records, targets)
        inputs = [(each, each.fit_transform(records)) for each in self.featurizers(context)]
        options = [(*given, estimator) for given in inputs for estimator in self.estimators()]
        hits = np.zeros(len(options))
        for seen, held in splits if len(options) > 1 else ():
            for number, (_, features, estimator) in enumerate(options):
                fitted = _fitted(estimator, features[seen], targets[seen], seed=0)
                calls = self._log_proba(fitted, features[held]).argmax(axis=1)
                hits[number] += (calls == targets[held]).sum()
        self._featurizer, features, best = options[hits.argmax()]
        seeds = context.seeds if _unseeded(best) else context.seeds[:1]
        self._fitted = [_fitted(best, features, targets, seed) for seed in seeds]
        return self

    def predict_log_proba(self, records: pl.DataFrame) -> Floats:
        features = self._featurizer.transform(records)
        logs = [self._log_proba(fitted, features) for fitted in self._fitted]
        return logs[0] if len(logs) == 1 else np.stack(logs)

    def _log_proba(self, fitted: Any, features: sp.csr_array) -> Floats:
        logs = np.full((features.shape[0], self._classes), -np.inf, np.float32)
        if hasattr(fitted, "predict_proba"):
            with np.errstate(divide="ignore"):
                logs[:, fitted.classes_] = np.log(fitted.predict_proba(features))
        else:
            margins = fitted.decision_function(features)
            margins = margins if margins.ndim == 2 else np.stack([-margins, margins], axis=1)
            logs[:, fitted.classes_] = log_softmax(margins)
        return logs


def held_out_splits(records: pl.DataFrame, targets: Integers) -> Splits:
    """The rows that are seen and held out, in each of the folds that a choice needs."""
    folds = cross_validation_folds(targets, records["group"].to_numpy(), FOLDS, seed=0)
    tried = np.unique(folds)[: math.ceil(FOLDS * ENOUGH_HELD_OUT / len(targets))]
    return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in tried]


def _unseeded(estimator: Any) -> list[str]:
    settings = estimator.get_params().items()
    return [name for name, value in settings if name.endswith("random_state") and value is None]


def _fitted(estimator: Any, features: sp.csr_array, targets: Integers, seed: int) -> Any:
    # Scikit-learn takes a second to import, and the workflow only reads a method's spec.
    from sklearn.base import clone
    from sklearn.dummy import DummyClassifier
    from sklearn.exceptions import ConvergenceWarning

    if not (np.ptp(targets) and features.shape[1]):  # Nothing to learn but the commonest.
        return DummyClassifier().fit(features, targets)
    seeded = clone(estimator).set_params(**dict.fromkeys(_unseeded(estimator), seed))
    features.indices, features.indptr = sp.safely_cast_index_arrays(features)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        warnings.filterwarnings("ignore", "The number of unique classes")
        return seeded.fit(features, targets)
