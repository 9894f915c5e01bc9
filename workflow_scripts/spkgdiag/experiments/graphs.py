"""Graphs to compare with similarity sampling, each as records by training patients."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Mask
from spkgdiag.graph.adjacency import adjacency_blocks
from spkgdiag.graph.index import SymptomIndex
from spkgdiag.graph.sampling import subgraphs_from
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.graph.subgraphs import NOBODY


def no_members(training: Mask) -> sp.csr_array:
    return sp.csr_array((len(training), training.sum()), dtype=np.float32)


def all_linked(symptoms: sp.csr_array, training: Mask) -> sp.csr_array:
    """Every linked training patient, weighted by degrees that count training patients."""
    degrees = np.concatenate([np.diff(block.indptr) for block in _links(symptoms, training)])
    scales = (degrees.clip(min=1) ** -0.5).astype(np.float32)
    links = sp.vstack(list(_links(symptoms, training)), format="csr")
    links.data = scales[training][links.indices]
    links.data *= np.repeat(scales, degrees)
    return links


def random_members(
    symptoms: sp.csr_array, training: Mask, sampling: SamplingSettings
) -> sp.csr_array:
    """Subgraphs grown from k linked patients, drawn at random."""
    rng, neighbours = np.random.default_rng(0), np.full((len(training), sampling.k), NOBODY)
    blocks = _links(symptoms, training)
    rows = (row for block in blocks for row in np.split(block.indices, block.indptr[1:-1]))
    for chosen, linked in zip(neighbours, rows, strict=True):
        chosen[: len(linked)] = rng.choice(linked, min(len(linked), sampling.k), replace=False)
    return subgraphs_from(neighbours, symptoms, training, sampling.hops).members


def _links(symptoms: sp.csr_array, training: Mask) -> Iterator[sp.csr_array]:
    blocks = adjacency_blocks(SymptomIndex.of(symptoms), np.arange(len(training)))
    return (block[:, training] for block in blocks)
