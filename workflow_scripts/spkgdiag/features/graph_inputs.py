"""What the network is given of each record: node vectors, a subgraph and tokens."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.features.tokens import TokenSpace
from spkgdiag.features.whitening import whiten
from spkgdiag.graph.index import patient_vectors
from spkgdiag.graph.patient_graph import PatientGraph, Patients
from spkgdiag.graph.patient_index import PatientIndex
from spkgdiag.records.marks import MENTIONED, PRESENT, marked

WHITENED_LENGTH = 0.7
"""Of one symptom's whitened vector, beside its token's 1."""


@dataclass(frozen=True)
class GraphFeatures:
    tokens: TokenSpace
    index: PatientIndex
    training_marks: sp.csr_array
    whitening: Floats
    """With no rows, a patient's vector is the plain mean of Eq. 1."""
    details: bool

    def graph(
        self,
        records: EncodedRecords,
        members: sp.csr_array | None = None,
        folds: Integers | None = None,
    ) -> PatientGraph:
        """Unless their subgraphs' `members` are given, the records are linked into the graph."""
        centres = self._patients(records.marks)
        if members is None:
            members = self.index.grow(centres.symptoms, records.own, self.neighbours(records))
        tokens = self.tokens.matrix(records) if self.tokens.tokens else None
        return PatientGraph(centres, self._senders, members, tokens, folds)

    def neighbours(self, records: EncodedRecords) -> Integers:
        if records.neighbours is not None:
            return records.neighbours
        return self.index.search(marked(records.marks, PRESENT), records.own)

    @cached_property
    def _senders(self) -> Patients:
        return self._patients(self.training_marks)

    def _patients(self, marks: sp.csr_array) -> Patients:
        present = marked(marks, PRESENT)
        if not len(self.whitening):
            return Patients(present, patient_vectors(present, self.index.vectors))
        channels = [present, marked(marks, MENTIONED)] if self.details else [present]
        return Patients(present, np.hstack([each @ self._whitened for each in channels]))

    @cached_property
    def _whitened(self) -> Floats:
        return WHITENED_LENGTH * whiten(self.index.vectors, self.whitening)
