"""Which patients have which symptoms, looked up from either side."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers


@dataclass(frozen=True)
class SymptomIndex:
    symptoms: sp.csr_array
    """B, patients by symptoms."""
    patients: sp.csr_array
    """The inverted index, symptoms by patients."""

    @classmethod
    def of(cls, symptoms: sp.csr_array) -> "SymptomIndex":
        return cls(symptoms, symptoms.T.tocsr())


def patient_vectors(symptoms: sp.csr_array, symptom_vectors: Floats) -> Floats:
    """The mean of each patient's symptom vectors (Eq. 1); zero for a patient with none."""
    sums: Floats = symptoms @ symptom_vectors
    sums /= np.diff(symptoms.indptr).clip(min=1)[:, None]
    return sums


def distinct_sets(symptoms: sp.csr_array) -> tuple[sp.csr_array, Integers]:
    """The distinct rows, in order of first appearance, and which of them each patient has."""
    ordered = symptoms.sorted_indices()
    cells, bounds = ordered.indices.tobytes(), (ordered.indptr * ordered.indices.itemsize).tolist()
    numbers: dict[bytes, int] = {}
    rows = (cells[start:end] for start, end in pairwise(bounds))
    set_of = np.array([numbers.setdefault(row, len(numbers)) for row in rows], np.int32)
    return ordered[np.unique(set_of, return_index=True)[1]], set_of
