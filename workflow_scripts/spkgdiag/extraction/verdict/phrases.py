"""The built-in word lists. They are model-labelled; `english.tsv` explains each kind."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

from spkgdiag.extraction.verdict.search import PhraseSearch

_LANGUAGES = ("english", "chinese", "vietnamese")


@cache
def built_in_search(*kinds: str) -> PhraseSearch:
    return PhraseSearch((kind, phrase) for kind in kinds for phrase in wordings(kind))


def wordings(kind: str) -> list[str]:
    return _by_kind()[kind]


@cache
def synonyms() -> list[list[str]]:
    """Common diseases, each with its other names."""
    return [line.split("|") for line in _lines("diseases.txt")]


@cache
def _by_kind() -> dict[str, list[str]]:
    by_kind: dict[str, list[str]] = {}
    for language in _LANGUAGES:
        for line in _lines(f"{language}.tsv"):
            kind, pattern = line.split("\t")
            by_kind.setdefault(kind, []).extend(_expand(pattern))
    # These give a verdict away even where the classes are codes.
    common = (name for names in synonyms() for name in names if name not in by_kind["everyday"])
    by_kind["disease"] += [name + ending for name in common for ending in ("", "s")]
    return by_kind


def _expand(pattern: str) -> Iterator[str]:
    """`a (b|c|) d` stands for `a b d`, `a c d` and `a d`."""
    for parts in product(*(part.split("|") for part in re.split(r"[()]", pattern))):
        yield " ".join("".join(parts).split())


def _lines(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
