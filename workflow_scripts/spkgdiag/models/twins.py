"""The diagnoses of a record's twins: the training patients who have the very same findings."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.models.blend import normalised
from spkgdiag.records.marks import MENTIONED

SMOOTHING = 0.5


@dataclass(frozen=True)
class Twins:
    digests: Integers
    """Of the distinct sets of findings, sorted."""
    counts: sp.csr_array
    """[sets, classes], and an empty last row for a record that has no twin."""

    @classmethod
    def fit(cls, marks: sp.csr_array, labels: Integers, classes: int) -> "Twins":
        digests, sets = np.unique(_digests(marks), return_inverse=True)
        cells = np.ones(len(labels), np.float32), (sets, labels)
        return cls(digests, sp.csr_array(cells, (len(digests) + 1, classes)))

    def opinions(self, marks: sp.csr_array) -> Floats:
        """Log-probabilities [1, records, classes]. Without a twin they are all equal."""
        digests = _digests(marks)
        first, end = (np.searchsorted(self.digests, digests, side) for side in ("left", "right"))
        counts = self.counts[np.where(first < end, first, len(self.digests))].toarray()
        return normalised(np.log(counts + SMOOTHING))[None]


def _digests(marks: sp.csr_array) -> Integers:
    """For each record, a sum of random 64-bit numbers: one for each symptom, times its status."""
    numbers = np.random.default_rng(0).integers(2**63, size=marks.shape[1])
    sums = np.append(0, numbers[marks.indices] * (marks.data & MENTIONED)).cumsum()
    return np.asarray(np.diff(sums[marks.indptr]))
