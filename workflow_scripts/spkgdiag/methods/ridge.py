"""Ridge regression from tokens to classes. With few records a class it beats the networks."""

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers, Mask

PENALTY = 0.5
"""As a share of a record's mean squared length."""
BESIDE_WORDS = 0.3
"""The weight of other tokens. Findings mostly repeat what the words say."""
SHARPNESS = 5
"""Makes the scores about as large as logits."""
MOST_RECORDS, MOST_RECORDS_A_CLASS = 8000, 50
"""Its time grows with the cube of the records."""


def is_worth_a_ridge(labels: Integers) -> bool:
    return len(labels) <= min(MOST_RECORDS, MOST_RECORDS_A_CLASS * (int(labels.max()) + 1))


def fit_ridge(
    tokens: sp.csr_array, is_wording: Mask, labels: Integers, folds: Integers, count: int
) -> Floats:
    """Weights [count, tokens, classes], each fitted without one fold. One inverse serves all the
    folds, where scikit-learn's `Ridge` would solve the whole problem for each."""
    from scipy.linalg import inv  # Slow to import, and prediction fits nothing.

    scales = np.where(is_wording, 1, BESIDE_WORDS).astype(np.float32)
    tokens = tokens @ sp.diags_array(scales)
    gram = (tokens @ tokens.T).toarray()
    gram[np.diag_indices_from(gram)] += PENALTY * max(gram.diagonal().mean(), 1e-6)
    inverse = inv(gram, overwrite_a=True, assume_a="pos")
    duals = inverse @ np.eye(labels.max() + 1, dtype=np.float32)[labels]
    weights = []
    for held in (np.flatnonzero(folds == fold) for fold in range(count)):
        without = duals - inverse[:, held] @ np.linalg.solve(
            inverse[np.ix_(held, held)], duals[held]
        )
        weights.append(SHARPNESS * scales[:, None] * (tokens.T @ without))
    return np.stack(weights)
