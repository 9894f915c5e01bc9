"""The built-in word lists. They are model-labelled; `verdict_en.tsv` explains each kind."""

from collections import defaultdict
from functools import cache

from spkgdiag.extraction.search import PhraseSearch
from spkgdiag.extraction.wordlist import read_all, read_lines


@cache
def built_in_search(*kinds: str) -> PhraseSearch:
    return PhraseSearch((kind, phrase) for kind in kinds for phrase in wordings(kind))


def wordings(kind: str) -> list[str]:
    return _by_kind()[kind]


@cache
def synonyms() -> list[list[str]]:
    """Common diseases, each with its other names."""
    return [line.split("|") for line in read_lines("diseases.txt")]


@cache
def _by_kind() -> dict[str, list[str]]:
    by_kind: dict[str, list[str]] = defaultdict(list)
    for kind, phrases in read_all("verdict"):
        by_kind[kind] += phrases
    # These give a verdict away even where the classes are codes.
    common = (name for names in synonyms() for name in names if name not in by_kind["everyday"])
    by_kind["disease"] += [name + ending for name in common for ending in ("", "s")]
    return by_kind
