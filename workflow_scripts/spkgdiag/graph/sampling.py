"""Every record's subgraph, for one choice of training records."""

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Mask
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
) -> Subgraphs:
    training_symptoms = symptoms[training]
    own = np.where(training, training.cumsum() - 1, NOBODY)
    search = NeighbourSearch(training_symptoms, symptom_vectors)
    neighbours = search.nearest(symptoms, own, sampling.k, threads)
    members = reach(neighbours, own, neighbours[training], sampling.hops)
    return Subgraphs(neighbours, message_weights(members, symptoms, training_symptoms))
