"""Reads the files in `wordlists/`.

A row is a head, a tab, and wordings separated by `|`. `(a/b/)` offers alternatives, and a row whose
head is `$x` defines alternatives for later rows. `site~quality` is a wording in two parts, in
either order, and `first>second` one whose parts keep their order.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

from spkgdiag.extraction.words import Words, words_of

LANGUAGES = ("en", "zh", "vi")
_FOLDER = Path(__file__).with_name("wordlists")


def read_lines(name: str) -> list[str]:
    lines = (_FOLDER / name).read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def read_patterns(name: str) -> Iterator[tuple[str, list[str]]]:
    """Each head with its wordings, as they are written."""
    macros: dict[str, str] = {}
    for line in read_lines(f"{name}.tsv"):
        head, _, cell = line.partition("\t")
        cell = re.sub(r"\$[a-z]+", lambda use: macros[use[0]], cell)
        if head.startswith("$"):
            macros[head] = cell
        else:
            yield head, cell.split("|") if cell else []


def read_rows(name: str) -> Iterator[tuple[str, list[str]]]:
    """Each head with its wordings, spelt out."""
    for head, patterns in read_patterns(name):
        yield head, [wording for pattern in patterns for wording in spell_out(pattern)]


def read_all(kind: str) -> Iterator[tuple[str, list[str]]]:
    return (row for language in LANGUAGES for row in read_rows(f"{kind}_{language}"))


def spell_out(pattern: str) -> list[str]:
    if "(" not in pattern:
        return [pattern]
    parts = enumerate(re.split("[()]", pattern))
    choices = (part.split("/") if at % 2 else [part] for at, part in parts)
    return [*filter(None, map("".join, product(*choices)))]


@cache
def cue_kinds() -> dict[Words, str]:
    """Each cue, with the head of its row."""
    return {words_of(cue): kind for kind, wordings in read_all("cues") for cue in wordings}


@cache
def shorthand() -> dict[Words, Words]:
    """Wordings that say several things at once, each with what it stands for."""
    return {
        words_of(wording): words_of(meaning)
        for meaning, wordings in read_rows("shorthand_en")
        for wording in wordings
    }


def is_content(word: str) -> bool:
    return word[0].isalpha() and word not in _fillers()


@cache
def _fillers() -> frozenset[str]:
    rows = read_all("fillers")
    return frozenset(word for _, cells in rows for cell in cells for word in words_of(cell))
