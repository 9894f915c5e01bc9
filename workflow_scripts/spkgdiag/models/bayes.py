"""Bernoulli naive Bayes on present symptoms, as a starting point that the network corrects."""

import numpy as np
import scipy.sparse as sp
from scipy.special import log_softmax

from spkgdiag.common.arrays import Floats, Integers

SMOOTHING = 0.02
FOLDS = 20


def fit_bayes(symptoms: sp.csr_array, labels: Integers, classes: int) -> Floats:
    """Log-odds [symptoms + 1, classes]; the last row is the intercept."""
    one_hot = sp.csr_array(
        (np.ones(len(labels)), (np.arange(len(labels)), labels)), (len(labels), classes)
    )
    with_symptom, sizes = (symptoms.T @ one_hot).toarray(), one_hot.sum(axis=0)
    rates = (with_symptom + SMOOTHING) / (sizes + 2 * SMOOTHING)
    seen = with_symptom.any(axis=1, keepdims=True)
    yes, no = np.log(rates) * seen, np.log1p(-rates) * seen
    return np.vstack([yes - no, no.sum(axis=0) + np.log(sizes + SMOOTHING)])


def log_posteriors(symptoms: sp.csr_array, log_odds: Floats) -> Floats:
    posteriors: Floats = log_softmax(symptoms @ log_odds[:-1] + log_odds[-1], axis=1)
    return posteriors.astype(np.float32)


def held_out_log_posteriors(
    symptoms: sp.csr_array, labels: Integers, groups: Integers, classes: int
) -> Floats:
    """For training records: from counts without their own label, visits or repeats."""
    posteriors, folds = np.zeros((len(labels), classes), np.float32), groups % FOLDS
    for held in (folds == fold for fold in np.unique(folds)):
        log_odds = fit_bayes(symptoms[~held], labels[~held], classes)
        posteriors[held] = log_posteriors(symptoms[held], log_odds)
    return posteriors
