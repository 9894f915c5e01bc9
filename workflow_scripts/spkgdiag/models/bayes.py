"""Bernoulli naive Bayes on present symptoms: hard to beat where symptoms are nearly independent."""

import numpy as np
import scipy.sparse as sp
from scipy.special import log_softmax

from spkgdiag.common.arrays import Floats, Integers, Mask

SMOOTHINGS = (0.02, 0.5)


def bayes_opinions(
    symptoms: sp.csr_array, training: Mask, labels: Integers, folds: Integers
) -> Floats:
    """Log-probabilities [smoothings, records, classes], from the training `labels` and `folds`.

    A training record's come from the other folds, so never from its own label.
    """
    records = np.flatnonzero(training)
    classes = sp.csr_array((np.ones(len(labels)), (np.arange(len(labels)), labels)))
    opinions = np.zeros((len(SMOOTHINGS), len(training), classes.shape[1]), np.float32)
    opinions[:, ~training] = _posteriors(symptoms[records], classes, symptoms[~training])
    for held in (folds == fold for fold in np.unique(folds)):
        seen = symptoms[records[~held]], classes[~held]
        opinions[:, records[held]] = _posteriors(*seen, symptoms[records[held]])
    return opinions


def _posteriors(seen: sp.csr_array, classes: sp.csr_array, others: sp.csr_array) -> Floats:
    counts, sizes = (seen.T @ classes).toarray(), classes.sum(axis=0)
    is_known, logits = counts.any(axis=1, keepdims=True), []
    for smoothing in SMOOTHINGS:
        rates = (counts + smoothing) / (sizes + 2 * smoothing)
        yes, no = np.log(rates) * is_known, np.log1p(-rates) * is_known
        logits.append(others @ (yes - no) + no.sum(axis=0) + np.log(sizes + smoothing))
    return np.asarray(log_softmax(logits, axis=2))
