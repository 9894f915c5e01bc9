"""Finds many phrases at once, on word boundaries."""

from collections.abc import Mapping
from itertools import chain, repeat
from typing import Generic, TypeVar

from ahocorasick_rs import AhoCorasick, MatchKind

from spkgdiag.extraction.words import Words

T = TypeVar("T")
_FIRST_CODE = 0xE000  # Past the surrogates.


class Matcher(Generic[T]):
    """Each known word becomes one character, so a match can't begin or end inside a word."""

    def __init__(self, phrases: Mapping[Words, T]) -> None:
        known = dict.fromkeys(chain.from_iterable(phrases))
        self._codes = {word: chr(code) for code, word in enumerate(known, _FIRST_CODE)}
        # People type "dont" and "ive", but "ill" and "were" are words of their own.
        for word, code in list(self._codes.items()):
            if word.endswith(("n't", "'ve")) or word == "i'm":
                self._codes.setdefault(word.replace("'", ""), code)
        self._values = list(phrases.values())
        self._automaton = AhoCorasick(map(self._encode, phrases), MatchKind.LeftmostLongest)

    def find(self, words: Words) -> list[tuple[int, int, T]]:
        """The start, end and value of the longest matches, from left to right."""
        matches = self._automaton.find_matches_as_indexes(self._encode(words))
        return [(start, end, self._values[phrase]) for phrase, start, end in matches]

    def _encode(self, words: Words) -> str:
        return "".join(map(self._codes.get, words, repeat(" ")))
