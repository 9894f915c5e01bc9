"""Ridge regression from tokens to classes. On few records it beats the networks."""

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers, Mask
from spkgdiag.features.tokens import TokenSpace

PENALTY, PENALTY_ON_NUMBERS = 0.5, 3
"""In a record's mean squared length."""
BESIDE_WORDS = 0.3
"""The weight of other tokens. Findings mostly repeat what the words say."""
SHARPNESS = 5
"""Makes the scores about as large as logits."""
FEW_RECORDS, FEW_A_CLASS, MOST_RECORDS = 2000, 50, 8000
"""Its time grows with the cube of the records."""


def fit_ridges(
    space: TokenSpace, tokens: sp.csr_array, labels: Integers, folds: Integers, count: int
) -> Floats:
    """Weights [models, count, tokens, classes]. One model reads the numbers alone, which naive
    Bayes can't. Another reads all tokens, where classes have few records."""
    kinds, classes = list[tuple[Floats | Mask, float]](), int(labels.max()) + 1
    if has_ridge_on_numbers(space, len(labels)):
        kinds.append((np.char.startswith(space.tokens, "number:"), PENALTY_ON_NUMBERS))
    if len(labels) <= min(MOST_RECORDS, FEW_A_CLASS * classes):
        kinds.append((np.where(space.is_wording, 1, BESIDE_WORDS), PENALTY))
    ridges = np.empty((len(kinds), count, tokens.shape[1], classes), np.float32)
    for ridge, (weights, penalty) in zip(ridges, kinds, strict=True):
        weighted = tokens @ sp.diags_array(weights.astype(np.float32))
        ridge[:] = SHARPNESS * weights[:, None] * by_fold(weighted, labels, folds, count, penalty)
    return ridges


def has_ridge_on_numbers(space: TokenSpace, records: int) -> bool:
    return bool(space.scales) and records <= FEW_RECORDS


def by_fold(
    features: sp.csr_array, labels: Integers, folds: Integers, count: int, penalty: float
) -> Floats:
    """[count, features, classes], each fitted without one fold. One inverse serves all the folds,
    where scikit-learn's `Ridge` would solve the whole problem for each."""
    from scipy.linalg import inv  # Slow to import, and prediction fits nothing.

    gram = (features @ features.T).toarray()
    gram[np.diag_indices_from(gram)] += penalty * max(gram.diagonal().mean(), 1e-6)
    inverse = inv(gram, overwrite_a=True, assume_a="pos")
    duals, weights = inverse @ np.eye(labels.max() + 1, dtype=np.float32)[labels], []
    for held in (np.flatnonzero(folds == fold) for fold in range(count)):
        errors = np.linalg.solve(inverse[np.ix_(held, held)], duals[held])
        weights.append(features.T @ (duals - inverse[:, held] @ errors))
    return np.stack(weights)
