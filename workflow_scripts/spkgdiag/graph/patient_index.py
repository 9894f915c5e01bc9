"""The training patients as a graph, into which any patient can be linked."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.graph.hops import reach
from spkgdiag.graph.induced import message_weights
from spkgdiag.graph.neighbours import NeighbourSearch
from spkgdiag.graph.rows import Rows, rows_of
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.graph.subgraphs import without_oneself

if TYPE_CHECKING:
    from spkgdiag.graph.dense_search import DenseSearch


class PatientIndex:
    """Finds a patient's neighbours among the training patients, and their subgraph (Eq. 3 to 6).

    `symptoms` is training patients by present symptoms, and `vectors` has a row a symptom. The
    training patients' own `neighbours` and `members` are worked out when first needed, unless
    they are given. In every method, `own` is each patient's place in training, or NOBODY.

    >>> symptoms = sp.csr_array([[1, 0, 0], [1, 1, 0], [0, 0, 1]], dtype=np.float32)
    >>> PatientIndex(symptoms, np.eye(3), SamplingSettings(k=2, hops=1)).neighbours.tolist()
    [[1, -1], [0, -1], [-1, -1]]
    """

    def __init__(
        self,
        symptoms: sp.csr_array,
        vectors: Floats,
        sampling: SamplingSettings,
        threads: int = 1,
        device: str = "cpu",
        **known: Integers | sp.csr_array,
    ) -> None:
        self.symptoms, self.vectors, self.sampling = symptoms, vectors, sampling
        self.threads, self.device = threads, device
        self.everyone = np.arange(symptoms.shape[0])
        vars(self).update(known)

    def __getstate__(self) -> dict[str, object]:
        """Without the search, whose table may be large and is filled again as needed."""
        return {name: part for name, part in vars(self).items() if name != "_search"}

    @cached_property
    def neighbours(self) -> Integers:
        return self.search(self.symptoms, self.everyone)

    @cached_property
    def members(self) -> sp.csr_array:
        return self.grow(self.symptoms, self.everyone, self.neighbours)

    def search(self, symptoms: sp.csr_array, own: Integers) -> Integers:
        """[patients, k], the most similar first. NOBODY fills the places that are left."""
        if not len(own):
            return np.empty((0, self.sampling.k), np.int32)
        return without_oneself(self._search.rank(symptoms, self.sampling.k + 1, self.threads), own)

    def grow(self, symptoms: sp.csr_array, own: Integers, first_hop: Integers) -> sp.csr_array:
        """Patients by training patients: an entry for each member of a subgraph, which holds the
        weight of its message."""
        reached = reach(first_hop, own, self.neighbours, self.sampling.hops)
        return message_weights(reached, symptoms, self.rows)

    def sample(self, symptoms: sp.csr_array, own: Integers) -> sp.csr_array:
        return self.grow(symptoms, own, self.search(symptoms, own))

    def of(self, patients: Integers) -> "PatientIndex":
        """The graph of these alone."""
        return PatientIndex(self.symptoms[patients], self.vectors, self.sampling, self.threads)

    @cached_property
    def rows(self) -> Rows:
        return rows_of(self.symptoms)

    @cached_property
    def _search(self) -> "NeighbourSearch | DenseSearch":
        if self.device == "cpu":
            return NeighbourSearch(self.symptoms, self.vectors)
        from spkgdiag.graph.dense_search import DenseSearch  # The CPU's search needs no torch.

        return DenseSearch(self.symptoms, self.vectors, self.device)
