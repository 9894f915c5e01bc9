"""Joins a site to its quality within a clause: "my chest really hurts", "肚子有点疼"."""

from collections.abc import Iterator

from msgspec import Struct

from spkgdiag.extraction.concepts import Wordings
from spkgdiag.extraction.words import Words

Topics = dict[Words, str | None]
"""Sites that go without saying, each with the one symptom it stands for, or None for any."""

_MOST_WORDS_BETWEEN = 5
_MOST_WORDS_IN_ORDERED = 2
_MOST_PIECES_APART = 4


class Piece(Struct, gc=False):
    """A term, a site or a quality, by word positions."""

    start: int
    end: int
    words: Words


class Mention(Struct, gc=False):
    start: int
    end: int
    name: str
    anchor: int
    """Where its last part starts. A cue before this applies, as in "my head doesn't hurt"."""
    site: Words = ()


def pair_up(pieces: list[Piece], known: Wordings, topics: Topics) -> list[Mention]:
    """The pairs, and the terms that are part of none. A lone quality is about one of `topics`."""
    if len(pieces) == 1:
        return [mention] if (mention := _alone(pieces[0], known, topics)) else []
    mentions: list[Mention] = []
    opened: set[int] = set()
    closed: set[int] = set()
    for at in range(1, len(pieces)):
        piece = pieces[at]
        for earlier, name in _partners(pieces, at, -1, known):
            # In "pain in my chest and swelling in my legs", the chest is spoken for.
            if earlier in closed and not _shares(pieces, earlier, at, known):
                break
            first = pieces[earlier]
            # In "swollen ankles and painful knees", the knees have a quality of their own.
            has_own = at in closed and (piece.words, first.words) in known.pairs
            if earlier in opened and (has_own or any(_partners(pieces, at, 1, known))):
                break
            site = first.words if (first.words, piece.words) in known.pairs else piece.words
            mentions.append(Mention(first.start, piece.end, name, piece.start, site))
            opened.add(earlier)
            closed.add(at)
    for at, piece in enumerate(pieces):
        if at in opened or at in closed:
            topics = {}
        elif mention := _alone(piece, known, topics):
            mentions.append(mention)
        else:
            topics = {}
    return mentions


def _alone(piece: Piece, known: Wordings, topics: Topics) -> Mention | None:
    start, end, words = piece.start, piece.end, piece.words
    for site, only in topics.items():
        if (name := known.pairs.get((site, words))) and only in (None, name):
            return Mention(start, end, name, start, site)
    return Mention(start, end, known.terms[words], start) if words in known.terms else None


def _shares(pieces: list[Piece], earlier: int, at: int, known: Wordings) -> bool:
    """Whether a site that has one quality takes another: "swollen ankles that hurt"."""
    is_site = (pieces[earlier].words, pieces[at].words) in known.pairs
    return is_site and not any(_partners(pieces, at, 1, known))


def _partners(
    pieces: list[Piece], at: int, step: int, known: Wordings
) -> Iterator[tuple[int, str]]:
    """The pieces on one side that make a symptom with this one, nearest first."""
    piece = pieces[at]
    end = at + step * (_MOST_PIECES_APART + 1)
    for index in range(at + step, min(max(end, -1), len(pieces)), step):
        other = pieces[index]
        first, second = (piece, other) if step > 0 else (other, piece)
        if (gap := second.start - first.end) > _MOST_WORDS_BETWEEN:
            return
        if name := known.joined(first.words, second.words, gap <= _MOST_WORDS_IN_ORDERED):
            yield index, name
