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
    """A copy of a record for each of its findings, and then for each of its extra inputs, which
    lacks that one."""

    records: EncodedRecords
    origins: Integers
    extras: list[str]
    """The "column=value" that each of the last copies lacks."""

    @classmethod
    def of(cls, records: pl.DataFrame, encoded: EncodedRecords, tokens: TokenSpace) -> "Removals":
        """A finding's own words go with it."""
        pairs, holders, numbers = numbered_items(records["extras"])
        extras = tokens.count_pairs(pairs)[numbers]
        counts = np.flatnonzero(np.diff(extras.indptr))
        origins = np.append(owners(encoded.marks), holders[counts])
        copies = replace(encoded, neighbours=None)[origins]
        _remove_findings(copies.marks, encoded.marks)
        taken = sp.vstack([_quoted_terms(records, encoded, tokens), extras[counts]], "csr")
        copies = replace(copies, terms=(copies.terms - taken).maximum(0))
        return cls(copies, origins, [pairs[number] for number in numbers[counts].tolist()])


def _remove_findings(copies: sp.csr_array, marks: sp.csr_array) -> None:
    """The leading copies lose a cell of the `marks` each. The second symptom may become first."""
    within = np.arange(marks.nnz) - marks.indptr[owners(marks)]
    copies.data[copies.indptr[: marks.nnz] + within] = 0
    was_first = np.zeros(copies.shape[0], bool)
    was_first[: marks.nnz] = marks.data & FIRST > 0
    copies.data[was_first[owners(copies)] & (copies.data & SECOND > 0)] |= FIRST
    copies.eliminate_zeros()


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
