"""Text as terms: words, pairs of words, and pieces of words. A Chinese character is a word."""

import polars as pl

from spkgdiag.extraction.turns import split_turns

WORD = r"\p{Han}|[\p{L}\p{M}\p{N}--\p{Han}]+"
PIECE_LENGTHS = (3, 4)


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


def count_terms(texts: pl.Series) -> pl.DataFrame:
    """How often each `record` has each `token`."""
    nested = split_words(texts).to_frame("word").with_row_index("record")
    words = nested.explode("word").drop_nulls()
    following = pl.when(pl.col("record") == pl.col("record").shift(-1)).then(
        pl.col("word").shift(-1)
    )
    terms = [
        words.select("record", token=pl.format("word:{}", "word")),
        words.select("record", token=pl.format("pair:{} {}", "word", following)).drop_nulls(),
        words.join(_pieces(words["word"].unique()), on="word").select("record", "token"),
    ]
    return pl.concat(terms).group_by("record", "token").len("count")


def _pieces(words: pl.Series) -> pl.DataFrame:
    pieces = [
        (word, f"piece:{f' {word} '[start : start + length]}")
        for word in words
        if len(word) > 1
        for length in PIECE_LENGTHS
        for start in range(len(word) + 3 - length)
    ]
    return pl.DataFrame(pieces, {"word": pl.String, "token": pl.String}, orient="row")
