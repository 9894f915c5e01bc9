"""Explaining by removal: the whole model runs again without each input, graph and all."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Integers
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.features.terms import numbered_items
from spkgdiag.features.tokens import TokenSpace
from spkgdiag.records.marks import FIRST, SECOND, known_findings, owners


@dataclass(frozen=True)
class Removals:
    """The records as they are. Then a copy of a record for each of its findings, and for each of
    its extra inputs, which lacks that one."""

    records: EncodedRecords
    origins: Integers
    """The record that each copy is of."""
    extras: list[str]
    """The "column=value" that each of the last copies lacks."""

    @classmethod
    def of(cls, records: pl.DataFrame, encoded: EncodedRecords, tokens: TokenSpace) -> "Removals":
        """A finding's own words go with it."""
        origins, taken = owners(encoded.marks), _quoted_terms(records, encoded, tokens)
        extras = []
        if tokens.extras or tokens.scales:
            pairs, holders, numbers = numbered_items(records["extras"])
            terms = tokens.count_pairs(pairs)[numbers]
            known = np.flatnonzero(np.diff(terms.indptr))
            origins, taken = np.append(origins, holders[known]), sp.vstack([taken, terms[known]])
            extras = [pairs[number] for number in numbers[known].tolist()]
        every = encoded[np.append(np.arange(len(encoded)), origins)]
        _remove_findings(every.marks, encoded.marks)
        if taken.nnz:
            taken = sp.vstack([sp.csr_array(encoded.terms.shape, dtype=np.float32), taken], "csr")
            every = replace(every, terms=(every.terms - taken).maximum(0))
        return cls(every, origins, extras)


def _remove_findings(every: sp.csr_array, marks: sp.csr_array) -> None:
    """The leading copies lose a cell of the `marks` each. The second symptom may become first."""
    copies = marks.shape[0] + np.arange(marks.nnz)
    within = np.arange(marks.nnz) - marks.indptr[owners(marks)]
    every.data[every.indptr[copies] + within] = 0
    was_first = np.zeros(every.shape[0], bool)
    was_first[copies] = marks.data & FIRST > 0
    every.data[was_first[owners(every)] & (every.data & SECOND > 0)] |= FIRST
    every.eliminate_zeros()


def _quoted_terms(
    records: pl.DataFrame, encoded: EncodedRecords, tokens: TokenSpace
) -> sp.csr_array:
    """For each cell of the marks, the terms of the words that state it. Annotations quote
    nothing, so their symptoms' names stand in."""
    if not (tokens.reads_wording and encoded.terms.nnz and encoded.marks.nnz):
        return sp.csr_array((encoded.marks.nnz, len(tokens.tokens)), dtype=np.float32)
    numbers = tokens.symptom_numbers
    (stated, columns), width = known_findings(records["findings"], numbers), len(numbers)
    words = pl.select(
        text=stated["quote"].fill_null(stated["symptom"]), extras=pl.lit([], pl.List(pl.String))
    )
    places = stated["record"].to_numpy().astype(np.int64) * width + columns
    cells = np.searchsorted(owners(encoded.marks) * width + encoded.marks.indices, places)
    states = np.ones(len(cells), np.float32), (cells, np.arange(len(cells)))
    return sp.csr_array(states, (encoded.marks.nnz, len(cells))) @ tokens.count(words)
