"""The patients within some hops of a centre (Eq. 6)."""

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Integers
from spkgdiag.graph.neighbours import NOBODY


def reach(
    first_hop: Integers, own: Integers, training_neighbours: Integers, hops: int
) -> sp.csr_array:
    """Centres by training patients: True within `hops` steps, but never at the centre itself."""
    patients = len(training_neighbours)
    step = _as_matrix(training_neighbours, patients)
    reached = frontier = _as_matrix(first_hop, patients)
    for _ in range(hops - 1):
        frontier = (frontier @ step) > reached
        reached = reached + frontier
    reached = reached > _as_matrix(own[:, None], patients)
    reached.sort_indices()
    return reached


def _as_matrix(neighbours: Integers, patients: int) -> sp.csr_array:
    filled = neighbours != NOBODY
    bounds = np.concatenate([[0], filled.sum(axis=1).cumsum()])
    cells = np.ones(bounds[-1], bool), neighbours[filled], bounds
    return sp.csr_array(cells, shape=(len(neighbours), patients))
