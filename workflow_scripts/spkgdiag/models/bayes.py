"""Bernoulli naive Bayes on present symptoms: hard to beat where symptoms are nearly independent."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.models.blend import normalised
from spkgdiag.records.marks import PRESENT, marked

SMOOTHINGS = (0.02, 0.5)


@dataclass(frozen=True)
class Bayes:
    weights: Floats
    """[smoothings, symptoms, classes]"""
    biases: Floats
    """[smoothings, 1, classes]"""

    @classmethod
    def fit(cls, marks: sp.csr_array, labels: Integers, classes: int) -> "Bayes":
        counts = class_counts(marked(marks, PRESENT), labels, classes)
        sizes = np.bincount(labels, None, classes)
        smoothing = np.array(SMOOTHINGS)[:, None, None]
        rates, is_known = (
            (counts + smoothing) / (sizes + 2 * smoothing),
            counts.sum(axis=1, keepdims=True) > 0,
        )
        yes, no = np.log(rates) * is_known, np.log1p(-rates) * is_known
        return cls(yes - no, no.sum(axis=1, keepdims=True) + np.log(sizes + smoothing))

    def opinions(self, marks: sp.csr_array) -> Floats:
        """Log-probabilities [smoothings, records, classes]."""
        present = marked(marks, PRESENT)
        logits = np.stack([present @ weights for weights in self.weights]) + self.biases
        return normalised(logits.astype(np.float32))


def class_counts(symptoms: sp.csr_array, labels: Integers, classes: int) -> Floats:
    """[symptoms, classes]: how many records have both."""
    members = np.ones(len(labels)), (np.arange(len(labels)), labels)
    return np.asarray((symptoms.T @ sp.csr_array(members, (len(labels), classes))).toarray())
