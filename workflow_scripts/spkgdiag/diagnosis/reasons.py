"""Explaining by removal: the whole model runs again without each input, graph and all."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Integers
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.features.terms import numbered_items
from spkgdiag.features.tokens import TokenSpace
from spkgdiag.graph.subgraphs import NOBODY
from spkgdiag.records.marks import FIRST, SECOND, known_findings, owners
from spkgdiag.records.schema import NAMES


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
    def of(cls, records: pl.DataFrame, tokens: TokenSpace) -> "Removals":
        """A finding's own words go with it."""
        marks, size = tokens.mark(records), len(records)
        quotes, cells = _quotes(records, marks, tokens)
        pairs, holders, numbers = numbered_items(records["extras"])
        # Records and their parts are counted together, since a pass costs much however short.
        counts, first_pair = tokens.count(_with_parts(records, quotes, pairs)), size + len(quotes)
        known = np.flatnonzero(np.diff(counts.indptr[first_pair:])[numbers])
        origins = np.append(owners(marks), holders[known])
        copied = np.append(np.arange(size), origins)
        losers = size + np.append(cells, marks.nnz + np.arange(len(known)))
        parts = np.append(np.arange(size, first_pair), first_pair + numbers[known])
        terms = _less(counts, copied, losers, parts)
        every = EncodedRecords(marks[copied], terms, np.full(len(copied), NOBODY))
        _remove_findings(every.marks, marks)
        return cls(every, origins, [pairs[number] for number in numbers[known].tolist()])


def _less(
    counts: sp.csr_array, copied: Integers, losers: Integers, parts: Integers
) -> sp.csr_array:
    """The `copied` rows of the counts, where each of the `losers` gives up a row, its part."""
    signs = np.repeat(np.array([1, -1], np.float32), [len(copied), len(parts)])
    cells = np.append(np.arange(len(copied)), losers), np.append(copied, parts)
    sums = sp.csr_array((signs, np.array(cells, np.int32)), (len(copied), counts.shape[0]))
    terms = sums @ counts
    terms.data.clip(min=0, out=terms.data)
    terms.eliminate_zeros()
    return terms


def _remove_findings(every: sp.csr_array, marks: sp.csr_array) -> None:
    """The leading copies lose a cell of the `marks` each. The second symptom may become first."""
    copies = marks.shape[0] + np.arange(marks.nnz)
    within = np.arange(marks.nnz) - marks.indptr[owners(marks)]
    every.data[every.indptr[copies] + within] = 0
    was_first = np.zeros(every.shape[0], bool)
    was_first[copies] = marks.data & FIRST > 0
    every.data[was_first[owners(every)] & (every.data & SECOND > 0)] |= FIRST
    every.eliminate_zeros()


def _quotes(
    records: pl.DataFrame, marks: sp.csr_array, tokens: TokenSpace
) -> tuple[list[str], Integers]:
    """The words that state each finding, and its cell of the marks. Annotations quote nothing, so
    their symptoms' names stand in."""
    if not (tokens.reads_wording and records["text"].count()):
        return [], np.zeros(0, np.int64)
    numbers = tokens.symptom_numbers
    (stated, columns), width = known_findings(records["findings"], numbers), len(numbers)
    places = stated["record"].to_numpy().astype(np.int64) * width + columns
    words = zip(stated["quote"].to_list(), stated["symptom"].to_list(), strict=True)
    cells = np.searchsorted(owners(marks) * width + marks.indices, places)
    return [quote or symptom for quote, symptom in words], cells


def _with_parts(records: pl.DataFrame, quotes: list[str], pairs: list[str]) -> pl.DataFrame:
    """The records' texts and extra inputs, then a row for each quote and for each pair."""
    texts = [*records["text"].to_list(), *quotes, *[None] * len(pairs)]
    extras = records["extras"].clone().append(pl.Series([None] * len(quotes), dtype=NAMES))
    extras.append(pl.Series(pairs, dtype=pl.String).reshape((-1, 1)).cast(NAMES))
    return pl.DataFrame([pl.Series("text", texts, pl.String), extras])
