"""Logistic regression that is quick at any size."""

from typing import Self

import numpy as np
import scipy.sparse as sp
from sklearn.linear_model import LogisticRegression

from spkgdiag.common.arrays import Integers
from spkgdiag.methods.base import LeftOutError

MANY_CELLS = 1_000_000
MANY_PRODUCTS, MOST_PRODUCTS = 100_000_000, 2_000_000_000
"""Of cells and classes, which is the work of one pass."""
MOST_WEIGHTS = 50_000_000


class SizedLogisticRegression(LogisticRegression):  # type: ignore[misc]
    """Picks its solver by the size of the problem, whose optimum is the same for all."""

    def fit(self, features: sp.csr_array, labels: Integers) -> Self:
        classes = len(np.unique(labels))
        if features.nnz * classes > MOST_PRODUCTS or features.shape[1] * classes > MOST_WEIGHTS:
            raise LeftOutError(
                "A logistic regression is left out, as so many terms and classes take too long."
            )
        if features.nnz > MANY_CELLS or features.nnz * classes > MANY_PRODUCTS:
            # The others need more passes as records grow, and stop short on rare terms.
            self.set_params(solver="sag", tol=5e-3)
        elif len(labels) > features.shape[1]:
            self.set_params(solver="lbfgs", max_iter=300)
        else:
            self.set_params(solver="newton-cg")
        super().fit(features, labels)
        return self
