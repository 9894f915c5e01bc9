"""The patients within some hops of a centre (Eq. 6)."""

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Integers
from spkgdiag.graph.subgraphs import NOBODY


def reach(
    first_hop: Integers, own: Integers, training_neighbours: Integers, hops: int
) -> sp.csr_array:
    """Centres by training patients: True within `hops` steps, but never at the centre itself."""
    reached = first_hop
    for _ in range(hops - 1):
        reached = _distinct(reached, own)
        further = np.where(reached[..., None] == NOBODY, NOBODY, training_neighbours[reached])
        reached = np.hstack([reached, further.reshape(len(own), -1)])
    reached = _distinct(reached, own)
    filled = reached != NOBODY
    bounds = np.concatenate([[0], filled.sum(axis=1).cumsum()])
    cells = np.ones(bounds[-1], bool), reached[filled], bounds
    return sp.csr_array(cells, shape=(len(own), len(training_neighbours)))


def _distinct(patients: Integers, own: Integers) -> Integers:
    """Each row in order, without repeats or the centre. NOBODY fills the places before them."""
    ordered = np.sort(patients, axis=1)
    ordered[:, 1:][ordered[:, 1:] == ordered[:, :-1]] = NOBODY
    ordered[ordered == own[:, None]] = NOBODY
    ordered.sort(axis=1)
    return ordered[:, (ordered == NOBODY).sum(axis=1).min() :]
