"""Text as terms: words, pairs of words, and pieces of words. A Chinese character is a word."""

import numpy as np
import polars as pl

from spkgdiag.extraction.turns import split_turns
from spkgdiag.features.terms import Terms, count, numbered_items

WORD = r"\p{Han}|[\p{L}\p{M}\p{N}--\p{Han}]+"
PIECE_LENGTHS = (3, 4)
_WORDS = pl.first().str.normalize("NFKC").str.to_lowercase().str.extract_all(WORD)


def patients_words(texts: pl.Series) -> pl.Series:
    """Each text without the doctor's turns."""
    spoken = (
        text
        and "\n".join(text[t.start : t.end] for t in split_turns(text) if t.speaker != "doctor")
        for text in texts.to_list()
    )
    return pl.Series(spoken, dtype=pl.String)


def split_words(texts: pl.Series) -> pl.Series:
    return texts.to_frame().select_seq(_WORDS).to_series()


def count_terms(texts: pl.Series) -> Terms:
    """Words are numbered first, so that a pair or a piece is spelt out once, not at each use."""
    words, records, numbers = numbered_items(split_words(texts))
    counts = count(records, numbers, (len(texts), len(words)))
    follows = np.flatnonzero(records[:-1] == records[1:])
    codes = numbers[follows].astype(np.int64) * len(words) + numbers[follows + 1]
    pairs, pair_of = np.unique(codes, return_inverse=True)
    pair_names = [f"pair:{words[p // len(words)]} {words[p % len(words)]}" for p in pairs.tolist()]
    pieces = _pieces(words)
    return Terms.joined(
        [
            Terms([f"word:{word}" for word in words], counts),
            Terms(pair_names, count(records[follows], pair_of, (len(texts), len(pairs)))),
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
    return Terms(list(numbers), count(rows, columns, (len(words), len(numbers))))
