"""The built-in word lists. They are model-labelled; `english.tsv` explains each kind."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

_LANGUAGES = ("english", "chinese", "vietnamese")


def phrases(*kinds: str) -> list[tuple[str, str]]:
    """Each phrase of these kinds, after its kind."""
    return [(kind, phrase) for kind in kinds for phrase in _by_kind()[kind]]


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
    return by_kind


def _expand(pattern: str) -> Iterator[str]:
    """`a (b|c|) d` stands for `a b d`, `a c d` and `a d`."""
    for parts in product(*(part.split("|") for part in re.split(r"[()]", pattern))):
        yield " ".join("".join(parts).split())


def _lines(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
