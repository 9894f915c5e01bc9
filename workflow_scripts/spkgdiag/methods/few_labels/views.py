"""Three views of a record, each of which a model with few labels reads by itself."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.features.tokens import TYPICAL_LENGTH, TokenSpace, unit_rows
from spkgdiag.graph.subgraphs import NOBODY
from spkgdiag.records.marks import PRESENT, marked

BESIDE_WORDS, BESIDE_WORDS_IF_LINKED = 0.5, 0.35
"""The weight of other tokens. In the linked view it grows with the root of their rarity."""
NEIGHBOURS = 0.45
"""What the neighbours weigh in the linked view, beside the patient's own 1."""
AXES_A_CLASS, MOST_AXES = 8, 384


class Views(NamedTuple):
    linked: sp.csr_array
    """The tokens, plus the mean findings of the patient's neighbours and of theirs."""
    tokens: sp.csr_array
    symptoms: sp.csr_array
    """The present ones."""


@dataclass(frozen=True)
class Viewer:
    space: TokenSpace
    training_marks: sp.csr_array
    training_neighbours: Integers

    def views(self, records: EncodedRecords) -> Views:
        """The records come with their `neighbours`."""
        tokens, near = self.space.matrix(records), self._means(np.asarray(records.neighbours))
        heard = (near + near @ self._steps) @ self._messages
        linked = self._weighed(tokens) + NEIGHBOURS / 2 * heard
        own = TYPICAL_LENGTH * unit_rows(tokens @ self._own_weights)
        return Views(linked, own, marked(records.marks, PRESENT))

    def _weighed(self, tokens: sp.csr_array) -> sp.csr_array:
        return unit_rows(tokens @ self._linked_weights)

    def _means(self, neighbours: Integers) -> sp.csr_array:
        """Records by training patients: it takes the mean over each one's neighbours."""
        is_linked = neighbours != NOBODY
        counts = is_linked.sum(axis=1)
        shares = np.repeat(1 / counts.clip(min=1), counts).astype(np.float32)
        cells = shares, neighbours[is_linked], np.append(0, counts.cumsum())
        return sp.csr_array(cells, (len(neighbours), len(self.training_neighbours)))

    @cached_property
    def _steps(self) -> sp.csr_array:
        return self._means(self.training_neighbours)

    @cached_property
    def _messages(self) -> sp.csr_array:
        """A model keeps the training patients' findings, but not their words."""
        count = len(self.training_neighbours)
        no_terms = sp.csr_array((count, len(self.space.tokens)), dtype=np.float32)
        findings = EncodedRecords(self.training_marks, no_terms, np.arange(count))
        return self._weighed(self.space.matrix(findings))

    @cached_property
    def _own_weights(self) -> sp.dia_array:
        return self._beside_words(BESIDE_WORDS)

    @cached_property
    def _linked_weights(self) -> sp.dia_array:
        return self._beside_words(BESIDE_WORDS_IF_LINKED * np.sqrt(self.space.idf))

    def _beside_words(self, weights: Floats | float) -> sp.dia_array:
        return sp.diags_array(np.where(self.space.is_wording, 1, weights).astype(np.float32))


@dataclass(frozen=True)
class Axes:
    """The directions in which records differ most. Along them, few labels go a long way."""

    directions: Floats
    """[features, axes]"""
    origin: Floats

    @classmethod
    def fit(cls, features: sp.csr_array, count: int) -> "Axes":
        # Slow to import, and only fitting needs it.
        from sklearn.utils.extmath import randomized_svd

        directions = randomized_svd(features, min(count, MOST_AXES), n_iter=2, random_state=0)[2].T
        return cls(np.ascontiguousarray(directions), features.mean(axis=0) @ directions)

    def of(self, features: sp.csr_array) -> Floats:
        return np.asarray(features @ self.directions - self.origin)
