"""Every record's subgraph, for one choice of training records."""

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers, Mask
from spkgdiag.graph.hops import reach
from spkgdiag.graph.induced import message_weights
from spkgdiag.graph.neighbours import NeighbourSearch
from spkgdiag.graph.rows import rows_of
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.graph.subgraphs import Subgraphs, own_positions, without_oneself


def sample_subgraphs(
    symptoms: sp.csr_array,
    symptom_vectors: Floats,
    training: Mask,
    sampling: SamplingSettings,
    threads: int = 1,
) -> Subgraphs:
    everyone = np.arange(len(training))
    neighbours = find_neighbours(symptoms, symptom_vectors, training, everyone, sampling.k, threads)
    return subgraphs_from(neighbours, symptoms, training, sampling.hops)


def find_neighbours(
    symptoms: sp.csr_array,
    symptom_vectors: Floats,
    training: Mask,
    records: Integers,
    k: int,
    threads: int = 1,
    device: str = "cpu",
) -> Integers:
    """The k neighbours of each of these `records`."""
    if not len(records):
        return np.empty((0, k), np.int32)
    fitted, wanted = (symptoms[training], symptom_vectors), symptoms[records]
    if device == "cpu":
        ranked = NeighbourSearch(*fitted).rank(wanted, k + 1, threads)
    else:
        from spkgdiag.graph.dense_search import DenseSearch  # The CPU's search needs no torch.

        ranked = DenseSearch(*fitted, device).rank(wanted, k + 1)
    return without_oneself(ranked, own_positions(training)[records])


def subgraphs_from(
    neighbours: Integers, symptoms: sp.csr_array, training: Mask, hops: int
) -> Subgraphs:
    members = reach(neighbours, own_positions(training), neighbours[training], hops)
    return Subgraphs(neighbours, message_weights(members, symptoms, rows_of(symptoms[training])))
