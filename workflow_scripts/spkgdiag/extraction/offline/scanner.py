"""From words to clauses of symptom mentions and the cues around them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from spkgdiag.extraction.lexicon import Lexicon, splits
from spkgdiag.extraction.offline.matcher import Matcher
from spkgdiag.extraction.offline.pairing import Mention, Piece, pair_up
from spkgdiag.extraction.wordlist import LANGUAGES, read_rows
from spkgdiag.extraction.words import Words, words_of

_CLAUSE_ENDS = {"stop", "question", "comma", "but"}


class Cue(NamedTuple):
    start: int
    end: int
    kind: str
    """The head of its row in `wordlists/cues_*.tsv`."""


@dataclass(slots=True)
class Clause:
    start: int
    end: int
    ending: str
    cues: list[Cue]
    pieces: list[Piece]
    mentions: list[Mention]


class Scanner:
    def __init__(self, lexicon: Lexicon, phrases: Sequence[str] = ()) -> None:
        self._pairs = lexicon.pairs
        meanings = {part: ("", part) for pair in lexicon.pairs for part in pair}
        meanings |= {words: (kind, words) for words, kind in _cues().items()}
        # A term that is only its two parts is left to pairing, which reads "back and chest pain".
        self._terms = {
            words: name
            for words, name in lexicon.terms.items()
            if words in meanings or all(lexicon.pairs.get(pair) != name for pair in splits(words))
        }
        self._known = Matcher(meanings | {words: ("", words) for words in self._terms})
        mined = {words: phrase for phrase in phrases if (words := words_of(phrase))}
        self._mined = Matcher(mined) if mined else None

    def clauses(self, words: Words) -> list[Clause]:
        clauses = list(self._split(words))
        for clause in clauses:
            if clause.pieces:
                clause.mentions = pair_up(clause.pieces, self._pairs, self._terms)
        if self._mined:
            self._add_mined(self._mined, words, clauses)
        return clauses

    def _split(self, words: Words) -> Iterator[Clause]:
        clause = Clause(0, len(words), "stop", [], [], [])
        for start, end, (kind, phrase) in self._known.find(words):
            if not kind:
                clause.pieces.append(Piece(start, end, phrase))
            elif kind in _CLAUSE_ENDS:
                clause.end, clause.ending = start, kind
                yield clause
                clause = Clause(end, len(words), "stop", [], [], [])
            else:
                # Chinese asks by repeating a word around its denial: 疼不疼.
                repeats = (
                    kind == "not" and start and words[start - 1 : start] == words[end : end + 1]
                )
                clause.cues.append(Cue(start, end, "ask" if repeats else kind))
        if clause.start < len(words):
            yield clause

    @staticmethod
    def _add_mined(mined: Matcher[str], words: Words, clauses: list[Clause]) -> None:
        for clause in clauses:
            clause.mentions += [
                Mention(start + first, start + last, phrase, start + first)
                for start, end in unread_spans(clause)
                for first, last, phrase in mined.find(words[start:end])
            ]


def unread_spans(clause: Clause) -> Iterator[tuple[int, int]]:
    """The stretches that hold no mention and no cue. Mined phrases come from these alone."""
    position = clause.start
    for start, end in sorted(read[:2] for read in (*clause.cues, *clause.mentions)):
        if position < start:
            yield position, start
        position = max(position, end)
    if position < clause.end:
        yield position, clause.end


@cache
def _cues() -> dict[Words, str]:
    rows = (row for language in LANGUAGES for row in read_rows("cues", language))
    cues = {words_of(wording): kind for kind, wordings in rows for wording in wordings}
    return cues | {("\n",): "stop"}
