"""Explaining by removal: the whole model runs again without each finding, graph and all."""

from dataclasses import replace

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.features.tokens import TokenSpace
from spkgdiag.records.marks import known_findings, owners


def and_each_without_one(encoded: EncodedRecords, quoted: sp.csr_array | None) -> EncodedRecords:
    """The records, then one for each cell of their marks, which lacks that finding.

    `quoted` has the terms of each cell's own words, which go with it.
    """
    origins = owners(encoded.marks)
    copies = encoded[np.append(np.arange(len(encoded)), origins)]
    marks, terms = copies.marks, copies.terms
    within = np.arange(len(origins)) - encoded.marks.indptr[origins]
    marks.data[marks.indptr[len(encoded) : -1] + within] = 0
    marks.eliminate_zeros()
    if quoted is not None:
        untouched = sp.csr_array(encoded.terms.shape, dtype=np.float32)
        terms = (terms - sp.vstack([untouched, quoted], "csr")).maximum(0)
    return replace(copies, marks=marks, terms=terms)


def quoted_terms(
    records: pl.DataFrame, encoded: EncodedRecords, tokens: TokenSpace
) -> sp.csr_array | None:
    """For each cell of the marks, the terms of the words that state it. Annotations quote
    nothing, so their symptoms' names stand in."""
    if not (tokens.reads_wording and encoded.terms.nnz and encoded.marks.nnz):
        return None
    numbers = tokens.symptom_numbers
    (stated, columns), width = known_findings(records["findings"], numbers), len(numbers)
    words = pl.select(
        text=stated["quote"].fill_null(stated["symptom"]), extras=pl.lit([], pl.List(pl.String))
    )
    places = stated["record"].to_numpy().astype(np.int64) * width + columns
    cells = np.searchsorted(owners(encoded.marks) * width + encoded.marks.indices, places)
    states = np.ones(len(cells), np.float32), (cells, np.arange(len(cells)))
    return sp.csr_array(states, (encoded.marks.nnz, len(cells))) @ tokens.count(words)
