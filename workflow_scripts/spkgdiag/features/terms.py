"""Counts of named terms, a row a record."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Integers

FEW_LISTS = 40
"""Python numbers these before polars has planned its queries."""


class Terms(NamedTuple):
    names: list[str]
    counts: sp.csr_array
    """Records by `names`."""

    @classmethod
    def of_lists(cls, lists: pl.Series) -> "Terms":
        names, records, numbers = numbered_items(lists)
        return cls(names, count(records, numbers, (len(lists), len(names))))

    @classmethod
    def joined(cls, parts: Sequence["Terms"]) -> "Terms":
        counts = sp.hstack([part.counts for part in parts], "csr")
        return cls([name for part in parts for name in part.names], counts)

    @property
    def uses(self) -> Integers:
        """How many rows have each."""
        return np.bincount(self.counts.indices, minlength=len(self.names))

    def under(self, numbers: Mapping[str, int]) -> sp.csr_array:
        """The counts, in the columns that `numbers` gives. Terms that it lacks are left out."""
        columns = np.array([numbers.get(name, -1) for name in self.names], np.int32)
        known = np.flatnonzero(columns >= 0)
        return self.counts @ count(known, columns[known], (len(columns), len(numbers)))


def numbered_items(lists: pl.Series) -> tuple[list[str], Integers, Integers]:
    """The distinct items, and for each use of one, its list and its number."""
    if len(lists) <= FEW_LISTS:
        rows, seen = [row or [] for row in lists.to_list()], dict[str, int]()
        numbers = np.array(
            [seen.setdefault(item, len(seen)) for row in rows for item in row], np.int32
        )
        return list(seen), np.repeat(np.arange(len(rows)), list(map(len, rows))), numbers
    items, lengths = lists.explode().drop_nulls(), lists.list.len().fill_null(0).to_numpy()
    names = items.unique(maintain_order=True)
    numbers = items.cast(pl.Enum(names)).to_physical().to_numpy().astype(np.int32)
    return names.to_list(), np.repeat(np.arange(len(lists), dtype=np.int32), lengths), numbers


def count(rows: Integers, columns: Integers, shape: tuple[int, int]) -> sp.csr_array:
    """The `rows` are in order."""
    bounds = np.searchsorted(rows, np.arange(shape[0] + 1, dtype=rows.dtype)).astype(np.int32)
    counts = sp.csr_array((np.ones(len(rows), np.float32), columns.astype(np.int32), bounds), shape)
    counts.sum_duplicates()
    return counts
