"""Logistic regression that is quick at any size."""

from typing import Self

import scipy.sparse as sp
from sklearn.linear_model import LogisticRegression

from spkgdiag.common.arrays import Integers

MANY_CELLS = 1_000_000


class SizedLogisticRegression(LogisticRegression):  # type: ignore[misc]
    """Picks its solver by the size of the problem, whose optimum is the same for all."""

    def fit(self, features: sp.csr_array, labels: Integers) -> Self:
        if features.nnz > MANY_CELLS:
            # The others need more passes as records grow, and stop short on rare terms.
            self.set_params(solver="sag", tol=5e-3)
        elif len(labels) > features.shape[1]:
            self.set_params(solver="lbfgs", max_iter=300)
        else:
            self.set_params(solver="newton-cg")
        super().fit(features, labels)
        return self
