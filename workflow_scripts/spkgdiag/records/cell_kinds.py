"""What a column holds, judged by its cells: prose, symptom lists or yes/no marks."""

import re

import polars as pl

from spkgdiag.records.spelling import PLACEHOLDERS, fold

ITEM = r"(?:[(（][^()（）]*[)）]|[^,;|\n，；、])+"
"""One symptom of a list. Commas in brackets don't end it."""
ITEM_OF_SLOT = r"(?:[(（][^()（）]*[)）]|[^;|\n，；、])+"
"""A slot may hold one name such as "Earache, pain". Its commas wait until the names are known."""
BRACKETED = r"(?s)^[\[{](.*)[\]}]$"
ITEM_PADDING = " \t'\"‘’“”.。•\xa0"
NESTED = r'^(\[\s*(["{\]]|null)|\{\s*["}])'
"""How a JSON list or object starts."""

_MARKS = {
    "present": "1 y yes t true x + ✓ ✔ √ present positive pos +ve checked 是 有 阳性 có",
    "absent": "0 n no f false absent negative neg -ve denied unchecked 否 没有 阴性 không",
    "uncertain": "? uncertain unsure maybe 不确定",
}
MARKS = {mark: status for status, marks in _MARKS.items() for mark in marks.split()}
_BLANK_MARKS = [*PLACEHOLDERS, "unknown"]

_LONGEST_MARK = 12
_SAMPLE = 2000
WORD = r"\p{Han}{1,2}|[^\s\p{Han}]+"
_STATUS_AFTER_COLON = (
    rf"(?i)[:：]\s*({'|'.join(map(re.escape, [*MARKS, '-', '无']))})\s*([,;|，；、}}\n]|$)"
)
_SENTENCE = r"(?i)[:：?？!！。]|\w\. \w|\b(i|my|he|she|has|have|is|tôi|bị)\b|我|宝宝|孩子"


def as_marks(cells: pl.Series) -> pl.Series:
    """The cells folded, with 0 and 1 in one spelling, and null where they say nothing."""
    distinct = cells.drop_nulls().unique()
    said = fold(distinct).str.strip_chars_end(".").replace(_BLANK_MARKS, None)
    number = said.str.replace(",", ".").cast(pl.Float64, strict=False)
    spelt = number.replace_strict([0.0, 1.0], ["0", "1"], default=None, return_dtype=pl.String)
    return cells.replace(distinct, spelt.fill_null(said))


def holds_marks(cells: pl.Series, share: float = 0.75) -> bool:
    """Mostly yes or no, so that a mistyped cell is reported and doesn't hide its column."""
    if _mostly(_sample(cells).str.len_chars() > _LONGEST_MARK):
        return False
    marks = as_marks(cells).drop_nulls().is_in(list(MARKS))
    return bool(marks.any()) and marks.sum() >= share * len(marks)


def holds_numbers(cells: pl.Series) -> bool:
    return _mostly(_sample(cells).cast(pl.Float64, strict=False).is_not_null())


def holds_prose(cells: pl.Series) -> bool:
    sample = _sample(cells)
    if sample.is_empty() or _mostly(sample.str.contains(NESTED)):
        return False
    sample = sample.str.replace_all(_STATUS_AFTER_COLON, "$2")
    words, items = (sample.str.count_matches(pattern).sum() for pattern in (WORD, ITEM))
    sentences = sample.str.contains(_SENTENCE) & (sample.str.count_matches(WORD) > 2)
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
