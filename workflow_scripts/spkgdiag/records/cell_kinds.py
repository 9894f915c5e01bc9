"""What a column holds, judged by its cells: prose, symptom lists or yes/no marks."""

import polars as pl

from spkgdiag.records.spelling import PLACEHOLDERS, fold

ITEM = r"(?:[(（][^()（）]*[)）]|[^,;|\n，；、])+"
"""One symptom of a list. Commas in brackets don't end it."""
NESTED = r'^(\[\s*(["{\]]|null)|\{\s*["}])'
"""How a JSON list or object starts."""

_MARKS = {
    "present": "1 1.0 1.00 1,0 1,00 y yes t true x + ✓ ✔ √ present positive 是 有 有症状 có",
    "absent": "0 0.0 0.00 0,0 0,00 n no f false absent negative 否 没有 không",
    "uncertain": "? uncertain unsure maybe 不确定",
}
MARKS = {mark: status for status, marks in _MARKS.items() for mark in marks.split()}
BLANK_MARKS = (*PLACEHOLDERS, "unknown")

_SAMPLE = 2000
_WORD = r"\p{Han}{1,2}|[^\s\p{Han}]+"
_SENTENCE = r"(?i)[:：?？!！。]|\w\. \w|\b(i|my|he|she|has|have|is|tôi|bị)\b|我|宝宝|孩子"


def holds_marks(cells: pl.Series) -> bool:
    """Mostly yes or no, so that a mistyped cell is reported and doesn't hide its column."""
    said = fold(_sample(cells))
    said = said.filter(~said.is_in(BLANK_MARKS))
    marks = said.is_in(list(MARKS))
    return bool(marks.any()) and marks.sum() >= 0.75 * len(said)


def holds_prose(cells: pl.Series) -> bool:
    sample = _sample(cells)
    if sample.is_empty() or _mostly(sample.str.contains(NESTED)):
        return False
    words, items = (sample.str.count_matches(pattern).sum() for pattern in (_WORD, ITEM))
    sentences = sample.str.contains(_SENTENCE) & (sample.str.count_matches(_WORD) > 2)
    return words > 4 * items or _mostly(sentences)


def holds_lists(cells: pl.Series) -> bool:
    sample = _sample(cells)
    several = (sample.str.count_matches(ITEM) > 1) & sample.str.contains(r"\p{L}")
    return _mostly(several) and not holds_prose(cells)


def _sample(cells: pl.Series) -> pl.Series:
    filled = cells.drop_nulls()
    return filled.gather_every(len(filled) // _SAMPLE + 1)


def _mostly(flags: pl.Series) -> bool:
    return 2 * flags.sum() > len(flags)
