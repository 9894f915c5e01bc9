"""Joins a site to its quality within a clause: "my chest really hurts", "肚子有点疼"."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from spkgdiag.extraction.lexicon import Pair
from spkgdiag.extraction.words import Words

_MOST_WORDS_BETWEEN = 5
_MOST_PIECES_APART = 4


class Piece(NamedTuple):
    """A term, a site or a quality, by word positions."""

    start: int
    end: int
    words: Words


class Mention(NamedTuple):
    start: int
    end: int
    name: str
    anchor: int
    """Where its last part starts. A cue before this applies, as in "my head doesn't hurt"."""


def pair_up(
    pieces: list[Piece], pairs: Mapping[Pair, str], terms: Mapping[Words, str]
) -> list[Mention]:
    """The pairs, and the terms that are part of none."""
    mentions: list[Mention] = []
    opened: set[int] = set()
    closed: set[int] = set()
    for at in range(1, len(pieces)):
        piece = pieces[at]
        for earlier, name in _partners(pieces, at, -1, pairs):
            # In "pain in my chest and swelling in my legs", the chest is spoken for.
            if earlier in closed and not _shares(pieces, earlier, at, pairs):
                break
            if earlier in opened and any(_partners(pieces, at, 1, pairs)):
                break
            mentions.append(Mention(pieces[earlier].start, piece.end, name, piece.start))
            opened.add(earlier)
            closed.add(at)
    paired = opened | closed
    return mentions + [
        Mention(start, end, terms[words], start)
        for at, (start, end, words) in enumerate(pieces)
        if words in terms and at not in paired
    ]


def _shares(pieces: list[Piece], earlier: int, at: int, pairs: Mapping[Pair, str]) -> bool:
    """Whether a site that has one quality takes another: "swollen ankles that hurt"."""
    is_site = (pieces[earlier].words, pieces[at].words) in pairs
    return is_site and not any(_partners(pieces, at, 1, pairs))


def _partners(
    pieces: list[Piece], at: int, step: int, pairs: Mapping[Pair, str]
) -> Iterator[tuple[int, str]]:
    """The pieces on one side that make a symptom with this one, nearest first."""
    piece = pieces[at]
    for index in range(at + step, at + step * (_MOST_PIECES_APART + 1), step):
        if not 0 <= index < len(pieces):
            return
        other = pieces[index]
        if max(other.start - piece.end, piece.start - other.end) > _MOST_WORDS_BETWEEN:
            return
        if name := pairs.get((other.words, piece.words)) or pairs.get((piece.words, other.words)):
            yield index, name
