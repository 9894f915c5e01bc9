import numpy as np
import scipy.sparse as sp
from sklearn.linear_model import Ridge

from spkgdiag.methods import ridge


def test_each_fold_s_weights_are_scikit_learn_s_without_that_fold():
    rng = np.random.default_rng(0)
    tokens = sp.random_array((60, 90), density=0.2, format="csr", dtype=np.float32, rng=rng)
    labels, folds = np.arange(60) % 7, rng.integers(0, 4, 60)
    weights = ridge.fit_ridge(tokens, np.ones(90, bool), labels, folds, 5)
    dense = tokens.toarray()
    oracle = Ridge(ridge.PENALTY * (dense**2).sum(axis=1).mean(), fit_intercept=False)
    for fold, own in enumerate(weights):
        oracle.fit(dense[folds != fold], np.eye(7)[labels[folds != fold]])
        np.testing.assert_allclose(own / ridge.SHARPNESS, oracle.coef_.T, atol=1e-4)
