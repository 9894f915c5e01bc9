import numpy as np
import scipy.sparse as sp
from sklearn.linear_model import Ridge

from spkgdiag.methods.ridge import by_fold


def test_each_fold_s_weights_are_scikit_learn_s_without_that_fold():
    rng = np.random.default_rng(0)
    tokens = sp.random_array((60, 90), density=0.2, format="csr", dtype=np.float32, rng=rng)
    labels, folds = np.arange(60) % 7, rng.integers(0, 4, 60)
    weights = by_fold(tokens, labels, folds, 5, penalty=0.5)
    dense = tokens.toarray()
    oracle = Ridge(0.5 * (dense**2).sum(axis=1).mean(), fit_intercept=False)
    for fold, own in enumerate(weights):
        oracle.fit(dense[folds != fold], np.eye(7)[labels[folds != fold]])
        np.testing.assert_allclose(own, oracle.coef_.T, atol=1e-4)
