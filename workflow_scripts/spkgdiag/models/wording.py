"""Text as terms: words, pairs of words, and pieces of words. A Chinese character is a word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Integers
from spkgdiag.extraction.turns import split_turns

WORD = r"\p{Han}|[\p{L}\p{M}\p{N}--\p{Han}]+"
PIECE_LENGTHS = (3, 4)


class Terms(NamedTuple):
    names: list[str]
    counts: sp.csr_array
    """Records by `names`."""

    @classmethod
    def of_lists(cls, lists: pl.Series, prefix: str = "") -> "Terms":
        if not lists.list.len().sum():
            return cls([], sp.csr_array((len(lists), 0), dtype=np.float32))
        names, records, numbers = _numbered_items(lists)
        counts = _count(records, numbers, (len(lists), len(names)))
        return cls([prefix + name for name in names], counts)

    @classmethod
    def joined(cls, parts: Sequence["Terms"]) -> "Terms":
        counts = sp.hstack([part.counts for part in parts], "csr")
        return cls([name for part in parts for name in part.names], counts)


def patients_words(texts: pl.Series) -> pl.Series:
    """Each text without the doctor's turns."""
    spoken = (
        text
        and "\n".join(text[t.start : t.end] for t in split_turns(text) if t.speaker != "doctor")
        for text in texts
    )
    return pl.Series(spoken, dtype=pl.String)


def split_words(texts: pl.Series) -> pl.Series:
    return texts.str.normalize("NFKC").str.to_lowercase().str.extract_all(WORD)


def count_terms(texts: pl.Series) -> Terms:
    """Words are numbered first, so that a pair or a piece is spelt out once, not at each use."""
    words, records, numbers = _numbered_items(split_words(texts))
    counts = _count(records, numbers, (len(texts), len(words)))
    follows = np.flatnonzero(records[:-1] == records[1:])
    codes = numbers[follows].astype(np.int64) * len(words) + numbers[follows + 1]
    pairs, pair_of = np.unique(codes, return_inverse=True)
    pair_names = [f"pair:{words[p // len(words)]} {words[p % len(words)]}" for p in pairs.tolist()]
    pieces = _pieces(words)
    return Terms.joined(
        [
            Terms([f"word:{word}" for word in words], counts),
            Terms(pair_names, _count(records[follows], pair_of, (len(texts), len(pairs)))),
            Terms(pieces.names, counts @ pieces.counts),
        ]
    )


def _pieces(words: list[str]) -> Terms:
    """Counted for each word."""
    numbers: dict[str, int] = {}
    cells = [
        (row, numbers.setdefault(f"piece:{f' {word} '[start : start + length]}", len(numbers)))
        for row, word in enumerate(words)
        if len(word) > 1
        for length in PIECE_LENGTHS
        for start in range(len(word) + 3 - length)
    ]
    rows, columns = np.array(cells, np.int32).reshape(-1, 2).T
    return Terms(list(numbers), _count(rows, columns, (len(words), len(numbers))))


def _numbered_items(lists: pl.Series) -> tuple[list[str], Integers, Integers]:
    """The distinct items, and for each use of one, its list and its number."""
    items, lengths = lists.explode().drop_nulls(), lists.list.len().fill_null(0).to_numpy()
    names = items.unique(maintain_order=True)
    numbers = items.cast(pl.Enum(names)).to_physical().to_numpy().astype(np.int32)
    return names.to_list(), np.repeat(np.arange(len(lists), dtype=np.int32), lengths), numbers


def _count(rows: Integers, columns: Integers, shape: tuple[int, int]) -> sp.csr_array:
    cells = rows.astype(np.int32), columns.astype(np.int32)
    return sp.csr_array((np.ones(len(rows), np.float32), cells), shape)
