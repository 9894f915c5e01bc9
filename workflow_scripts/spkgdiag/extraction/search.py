"""Many phrases found in one pass, whatever their letter case, accents' form or spacing."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

_SPACE_LIKE = re.compile(r"[_\-‐‑–\t\r\xa0\u2000-\u200b\u202f\u3000]")
_CLUSTER = re.compile(r"  +|.[\u0300-\u036f]+", re.DOTALL)
_CLAUSE_MARKS = frozenset("\n.,;:!?。，；：！？、")
_FIRST_IDEOGRAPH = "\u2e80"


class Hit(NamedTuple):
    start: int
    end: int
    kind: str


class _Phrase(NamedTuple):
    kind: str
    opens_word: bool
    closes_word: bool
    opens_clause: bool
    closes_clause: bool


class PhraseSearch:
    """Phrases match whole words. `*` frees an end; `^` and `$` tie it to a clause's edge."""

    def __init__(self, phrases: Iterable[tuple[str, str]]) -> None:
        self._listed = list(phrases)
        self._indexes: dict[bool, tuple[AhoCorasick, list[list[_Phrase]]]] = {}

    def find(self, text: str) -> list[Hit]:
        folded, offsets = _fold_with_offsets(text)
        # English needs only part of the index, and a single prediction waits for it.
        if (is_ascii := folded.isascii()) not in self._indexes:
            listed = (pair for pair in self._listed if not is_ascii or pair[1].isascii())
            self._indexes[is_ascii] = _index(listed)
        automaton, phrases = self._indexes[is_ascii]
        return [
            Hit(offsets[start], offsets[end], phrase.kind)
            for index, start, end in automaton.find_matches_as_indexes(folded, overlapping=True)
            for phrase in phrases[index]
            if _fits(phrase, folded, start, end)
        ]

    def find_unmasked(self, text: str) -> list[Hit]:
        """Hits in order, the longest first, but for those inside a `harmless` one."""
        return outside(self.find(text), "harmless")


def _index(phrases: Iterable[tuple[str, str]]) -> tuple[AhoCorasick, list[list[_Phrase]]]:
    by_wording: dict[str, list[_Phrase]] = {}
    for kind, phrase in dict.fromkeys(phrases):
        wording = fold(phrase.strip("^$*"))
        opens = phrase[0] != "*" and _is_letter(wording[0])
        closes = phrase[-1] != "*" and _is_letter(wording[-1])
        meaning = _Phrase(kind, opens, closes, phrase[0] == "^", phrase[-1] == "$")
        by_wording.setdefault(wording, []).append(meaning)
    return AhoCorasick(list(by_wording)), list(by_wording.values())


def outside(hits: Iterable[Hit], kind: str) -> list[Hit]:
    """The hits, in order, that no hit of this kind covers."""
    kept, covered_to = [], 0
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end, hit.kind != kind)):
        if hit.kind == kind:
            covered_to = max(covered_to, hit.end)
        elif hit.end > covered_to:
            kept.append(hit)
    return kept


def fold(text: str) -> str:
    return _fold_with_offsets(text)[0]


def is_spelt(word: str) -> bool:
    """Whether it is written in an alphabet, with spaces between words."""
    return max(word) < _FIRST_IDEOGRAPH


@lru_cache(maxsize=4)  # A text is searched several times in a row.
def _fold_with_offsets(text: str) -> tuple[str, Sequence[int]]:
    plain = _SPACE_LIKE.sub(" ", text).replace("’", "'").replace("İ", "i").lower()
    if "  " not in plain and unicodedata.is_normalized("NFC", plain):
        return plain, range(len(plain) + 1)
    pieces, offsets, position = [], list[int](), 0
    for cluster in _CLUSTER.finditer(plain):
        pieces += [plain[position : cluster.start()], unicodedata.normalize("NFC", cluster[0])[0]]
        offsets += range(position, cluster.start() + 1)
        position = cluster.end()
    return "".join([*pieces, plain[position:]]), [*offsets, *range(position, len(plain) + 1)]


def _is_letter(character: str) -> bool:
    return character.isalnum() and character < _FIRST_IDEOGRAPH


def _fits(phrase: _Phrase, text: str, start: int, end: int) -> bool:
    if phrase.opens_word and start and _is_letter(text[start - 1]):
        return False
    if phrase.closes_word and _is_letter(text[end : end + 1]):
        return False
    if phrase.opens_clause and not _is_edge(text[max(start - 2, 0) : start].rstrip(" ")[-1:]):
        return False
    return not phrase.closes_clause or _is_edge(text[end : end + 2].lstrip(" ")[:1])


def _is_edge(character: str) -> bool:
    return not character or character in _CLAUSE_MARKS
