"""Records as arrays: all that the network's training reads."""

from dataclasses import dataclass

import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers, Mask


@dataclass(frozen=True)
class PatientGraph:
    """Arrays have a row for each record, training or not."""

    symptoms: sp.csr_array
    """The present symptoms, which link patients."""
    vectors: Floats
    """What a patient starts from, and sends to others."""
    training: Mask
    members: sp.csr_array
    """The subgraph: an entry for each training patient in it, holding its message's weight."""
    tokens: sp.csr_array | None = None
    """What a patient keeps to themselves: findings by identity, extra inputs, wording."""
    opinions: Floats | None = None
    """Simpler models' log-probabilities [models, records, classes], to blend with."""
    folds: Integers | None = None
    """Of the training records alone. A patient's visits and repeats share one."""
