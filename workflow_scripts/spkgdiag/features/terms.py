"""Counts of named terms, a row a record."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Integers


class Terms(NamedTuple):
    names: list[str]
    counts: sp.csr_array
    """Records by `names`."""

    @classmethod
    def of_lists(cls, lists: pl.Series) -> "Terms":
        if not lists.list.len().sum():
            return cls([], sp.csr_array((len(lists), 0), dtype=np.float32))
        names, records, numbers = numbered_items(lists)
        counts = count(records, numbers, (len(lists), len(names)))
        return cls(names, counts)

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
    items, lengths = lists.explode().drop_nulls(), lists.list.len().fill_null(0).to_numpy()
    names = items.unique(maintain_order=True)
    numbers = items.cast(pl.Enum(names)).to_physical().to_numpy().astype(np.int32)
    return names.to_list(), np.repeat(np.arange(len(lists), dtype=np.int32), lengths), numbers


def count(rows: Integers, columns: Integers, shape: tuple[int, int]) -> sp.csr_array:
    cells = rows.astype(np.int32), columns.astype(np.int32)
    return sp.csr_array((np.ones(len(rows), np.float32), cells), shape)
