"""Every record's subgraph, for one choice of training records."""

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers, Mask
from spkgdiag.graph.hops import reach
from spkgdiag.graph.induced import message_weights
from spkgdiag.graph.neighbours import NOBODY, NeighbourSearch
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.graph.subgraphs import Subgraphs


def sample_subgraphs(
    symptoms: sp.csr_array,
    symptom_vectors: Floats,
    training: Mask,
    sampling: SamplingSettings,
    threads: int = 1,
    training_neighbours: Integers | None = None,
) -> Subgraphs:
    """`training_neighbours`, where already known, spare their search."""
    search, own = NeighbourSearch(symptoms[training], symptom_vectors), _own_positions(training)
    neighbours = np.empty((len(training), sampling.k), np.int32)
    wanted = np.ones_like(training)
    if training_neighbours is not None:
        neighbours[training], wanted = training_neighbours, ~training
    neighbours[wanted] = search.nearest(symptoms[wanted], own[wanted], sampling.k, threads)
    return subgraphs_from(neighbours, symptoms, training, sampling.hops)


def subgraphs_from(
    neighbours: Integers, symptoms: sp.csr_array, training: Mask, hops: int
) -> Subgraphs:
    members = reach(neighbours, _own_positions(training), neighbours[training], hops)
    return Subgraphs(neighbours, message_weights(members, symptoms, symptoms[training]))


def _own_positions(training: Mask) -> Integers:
    return np.where(training, training.cumsum() - 1, NOBODY)
