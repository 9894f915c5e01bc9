"""Graphs to compare with similarity sampling."""

from functools import cached_property

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.graph.adjacency import adjacency_blocks
from spkgdiag.graph.index import SymptomIndex
from spkgdiag.graph.patient_index import PatientIndex
from spkgdiag.graph.subgraphs import NOBODY


class NoGraph(PatientIndex):
    def search(self, symptoms: sp.csr_array, own: Integers) -> Integers:
        return np.full((len(own), self.sampling.k), NOBODY)

    @cached_property
    def _inverted(self) -> SymptomIndex:
        return SymptomIndex.of(self.symptoms)


class RandomGraph(NoGraph):
    """Subgraphs grow from k linked patients. A patient's draw doesn't depend on their batch."""

    def search(self, symptoms: sp.csr_array, own: Integers) -> Integers:
        chosen = super().search(symptoms, own)
        blocks = adjacency_blocks(self._inverted, own, symptoms)
        rows = (row for block in blocks for row in np.split(block.indices, block.indptr[1:-1]))
        for places, linked, place in zip(chosen, rows, own, strict=True):
            rng = np.random.default_rng([place + 1, linked.sum(dtype=np.int64)])
            places[: len(linked)] = rng.choice(linked, min(len(linked), len(places)), replace=False)
        return chosen


class WholeGraph(NoGraph):
    """Every linked training patient, weighted by degrees that count training patients."""

    def grow(self, symptoms: sp.csr_array, own: Integers, first_hop: Integers) -> sp.csr_array:
        links = sp.vstack(list(adjacency_blocks(self._inverted, own, symptoms)), format="csr")
        degrees = np.diff(links.indptr)
        links.data = self._scales[links.indices]
        links.data *= np.repeat(_scales(degrees), degrees)
        return links

    @cached_property
    def _scales(self) -> Floats:
        blocks = adjacency_blocks(self._inverted, self.everyone)
        return _scales(np.concatenate([np.diff(block.indptr) for block in blocks]))


def _scales(degrees: Integers) -> Floats:
    return np.asarray(degrees.clip(min=1) ** -0.5, np.float32)


ALTERNATIVES = {"none": NoGraph, "random": RandomGraph, "whole": WholeGraph}
