"""Records as arrays: all that the network reads."""

from dataclasses import dataclass

import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers


@dataclass(frozen=True)
class Patients:
    symptoms: sp.csr_array
    """The present symptoms, which link patients."""
    vectors: Floats
    """What a patient starts from, and sends to others."""


@dataclass(frozen=True)
class PatientGraph:
    """The centres are those to train on or to predict. All but `senders` has a row for each."""

    centres: Patients
    senders: Patients
    """The training patients, who alone send messages."""
    members: sp.csr_array
    """The subgraph: an entry for each sender in it, holding its message's weight."""
    tokens: sp.csr_array | None = None
    """What a patient keeps to themselves: findings by identity, extra inputs, wording."""
    folds: Integers | None = None
    """Where the centres are training records: each goes to the network that skipped its fold."""
