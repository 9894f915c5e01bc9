"""From words to clauses of symptom mentions and the cues around them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from spkgdiag.extraction.lexicon import Lexicon, splits
from spkgdiag.extraction.offline.matcher import Matcher
from spkgdiag.extraction.offline.pairing import Mention, Piece, Topics, pair_up
from spkgdiag.extraction.wordlist import read_all
from spkgdiag.extraction.words import Words, words_of

_CLAUSE_ENDS = {"stop", "question", "comma", "but"}
_CLAUSE_OPENERS = {"me", "self", "child", "pronoun", "has"}
"""After "and", these start a new clause."""
_MOST_WORDS_BEFORE_QUALITY = 4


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
        parts = {part for pair in lexicon.pairs for part in pair}
        # A term that is only its two parts is left to pairing, which reads "back and chest pain".
        self._terms = {
            words: name
            for words, name in lexicon.terms.items()
            if words in parts or all(lexicon.pairs.get(pair) != name for pair in splits(words))
        }
        meanings = {words: ("", words) for words in parts}
        for words, kind in _cues().items():
            meanings[words] = kind, words if words in parts else ()
        # "afebrile" is listed under "not fever": a denial and a term in one.
        for words, kind in _cues().items():
            if kind.startswith("not "):
                meanings[words] = "not", words_of(kind)[1:]
        self._known = Matcher(meanings | {words: ("", words) for words in self._terms})
        mined = {words: phrase for phrase in phrases if (words := words_of(phrase))}
        self._mined = Matcher(mined) if mined else None

    def clauses(self, words: Words, topics: Topics) -> list[Clause]:
        """`topics` are the sites just asked about, which a reply need not repeat."""
        clauses = self._split(words)
        carried: Topics = {}
        for clause in clauses:
            if clause.pieces:
                leads = clause.pieces[0].start - clause.start <= _MOST_WORDS_BEFORE_QUALITY
                sites = carried | topics if leads else {}
                clause.mentions = pair_up(clause.pieces, self._pairs, self._terms, sites)
            # "My eyes are red, itchy and watery."
            open_ended = clause.mentions if clause.ending == "comma" else ()
            carried = {m.site: None for m in open_ended if m.site and m.end == clause.end}
        if self._mined:
            self._add_mined(self._mined, words, clauses)
        return clauses

    def _split(self, words: Words) -> list[Clause]:
        clause = Clause(0, len(words), "stop", [], [], [])
        clauses = [clause]
        for start, end, (kind, piece) in self._known.find(words):
            if kind in _CLAUSE_ENDS:
                clause = _open_next(clauses, Cue(start, end, kind))
            elif kind:
                if (
                    kind in _CLAUSE_OPENERS
                    and clause.cues
                    and clause.cues[-1][1:] == (start, "and")
                ):
                    clause = _open_next(clauses, clause.cues.pop()._replace(kind="but"))
                # Chinese asks by repeating a word around its denial: 疼不疼.
                elif kind == "not" and words[start - 1 : start] == words[end : end + 1] != ():
                    kind = "ask"
                clause.cues.append(Cue(start, end, kind))
            if piece:
                clause.pieces.append(Piece(start, end, piece))
        return clauses if clause.start < len(words) else clauses[:-1]

    @staticmethod
    def _add_mined(mined: Matcher[str], words: Words, clauses: list[Clause]) -> None:
        for clause in clauses:
            clause.mentions += [
                Mention(start + first, start + last, phrase, start + first)
                for start, end in unread_spans(clause)
                for first, last, phrase in mined.find(words[start:end])
            ]


def _open_next(clauses: list[Clause], divider: Cue) -> Clause:
    last = clauses[-1]
    clauses.append(Clause(divider.end, last.end, "stop", [], [], []))
    last.end, last.ending = divider.start, divider.kind
    return clauses[-1]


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
    rows = (row for row in read_all("cues") if row[0] != "vague")
    cues = {words_of(wording): kind for kind, wordings in rows for wording in wordings}
    return cues | {("\n",): "stop"}
