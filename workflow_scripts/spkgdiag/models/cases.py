"""Records to judge, as matrices that are cheap to copy and to change."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.graph.subgraphs import NOBODY
from spkgdiag.records.findings import vocabulary
from spkgdiag.records.marks import owners
from spkgdiag.records.spelling import denied_in

Embed = Callable[[list[str]], Floats]
"""From symptoms to their unit vectors."""

CLOSE_ENOUGH = 0.65
"""The least cosine at which a known symptom stands in for an unseen wording."""


@dataclass(frozen=True)
class Unseen:
    """Symptoms that no training record has."""

    names: list[str]
    vectors: Floats
    stand_ins: Integers
    """The nearest known symptom of each, or -1 where none is close."""

    @classmethod
    def none(cls, known: Floats) -> "Unseen":
        return cls([], known[:0], np.zeros(0, int))

    @classmethod
    def place(cls, names: list[str], embed: Embed, known: Floats) -> "Unseen":
        if not names:
            return cls.none(known)
        vectors = embed(names)
        if not len(known):
            return cls(names, vectors, np.full(len(names), -1))
        blocks = np.split(vectors, range(1024, len(vectors), 1024))
        nearest = np.concatenate([(block @ known.T).argmax(axis=1) for block in blocks])
        close = (vectors * known[nearest]).sum(axis=1) >= CLOSE_ENOUGH
        close &= [not denied_in(name) for name in names]  # Encoders put "no fever" by "fever".
        return cls(names, vectors, np.where(close, nearest, -1))


@dataclass(frozen=True)
class Cases:
    marks: sp.csr_array
    """Records by symptoms: the training ones, then the `unseen`."""
    terms: sp.csr_array
    """Records by tokens: the counts of wording and extra inputs."""
    unseen: Unseen
    own: Integers
    """Each record's place among the training patients, or NOBODY. Either all have one or none."""

    def __len__(self) -> int:
        return len(self.own)

    def __getitem__(self, rows: Integers | slice) -> "Cases":
        return replace(self, marks=self.marks[rows], terms=self.terms[rows], own=self.own[rows])

    @property
    def are_past(self) -> bool:
        return bool((self.own != NOBODY).any())

    def without_terms(self) -> "Cases":
        return replace(self, terms=sp.csr_array(self.terms.shape, dtype=np.float32))

    def as_placed(self) -> "Cases":
        return replace(self, marks=self.placed, unseen=Unseen.none(self.unseen.vectors))

    @cached_property
    def placed(self) -> sp.csr_array:
        """`marks` on the training symptoms alone, with stand-ins for the unseen. What a record
        says of a symptom itself comes first."""
        if not self.unseen.names:
            return self.marks
        known = self.marks.shape[1] - len(self.unseen.names)
        columns = np.append(np.arange(known), self.unseen.stand_ins)[self.marks.indices]
        kept = np.flatnonzero(columns >= 0)
        records = owners(self.marks)
        kept = kept[np.unique(records[kept] * known + columns[kept], return_index=True)[1]]
        cells = self.marks.data[kept], (records[kept], columns[kept])
        return sp.csr_array(cells, (len(self), known))


def look_up(records: pl.DataFrame, vectors: Floats) -> Embed:
    """From `vectors` that have a row for each symptom in the vocabulary of the `records`."""
    rows = dict(zip(vocabulary(records["findings"]), vectors, strict=True))
    return lambda names: np.stack([rows[name] for name in names])
