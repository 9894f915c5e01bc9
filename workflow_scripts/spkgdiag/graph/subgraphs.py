"""What sampling hands to training, and the conventions that every search keeps."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Integers, Mask

NOBODY = -1
"""Fills the places of a patient who has fewer than k linked patients."""

TIE_SCALE = 1e6
"""Similarities are compared at six decimals, so that float noise doesn't break a tie."""

SHORTEST = 1e-12
"""No vector is divided by a length below this."""


@dataclass(frozen=True)
class Subgraphs:
    """A row for each record. Other patients are positions among the training records."""

    neighbours: Integers
    """The first hop, the most similar first."""
    members: sp.csr_array
    """An entry for each patient in the subgraph, holding the weight of its message."""


def own_positions(training: Mask) -> Integers:
    """Each record's position among the training records, or NOBODY."""
    return np.where(training, training.cumsum() - 1, NOBODY)


def without_oneself(ranked: Integers, own: Integers) -> Integers:
    """Rankings with one place fewer: the patient's own, or else the last."""
    oneself_last = np.argsort(ranked == own[:, None], axis=1, kind="stable")
    return np.take_along_axis(ranked, oneself_last[:, :-1], axis=1)
