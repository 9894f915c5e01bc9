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
            if not clause.pieces:
                carried = {}
                continue
            leads = clause.pieces[0].start - clause.start <= _MOST_WORDS_BEFORE_QUALITY
            sites = carried | topics if leads else {}
            clause.mentions = pair_up(clause.pieces, self._pairs, self._terms, sites)
            carried = _open_sites(clause) if clause.ending == "comma" else {}
        if self._mined:
            self._add_mined(self._mined, words, clauses)
        return clauses

    def _split(self, words: Words) -> list[Clause]:
        clauses: list[Clause] = []
        opening = 0
        cues: list[Cue] = []
        pieces: list[Piece] = []
        for start, end, (kind, piece) in self._known.find(words):
            if kind in _CLAUSE_ENDS:
                clauses.append(Clause(opening, start, kind, cues, pieces, []))
                opening, cues, pieces = end, [], []
            elif kind:
                if kind in _CLAUSE_OPENERS and cues and cues[-1][1:] == (start, "and"):
                    clauses.append(Clause(opening, cues.pop().start, "but", cues, pieces, []))
                    opening, cues, pieces = start, [], []
                # Chinese asks by repeating a word around its denial: 疼不疼.
                repeats = kind == "not" and words[start - 1 : start] == words[end : end + 1] != ()
                cues.append(Cue(start, end, "ask" if repeats else kind))
            if piece:
                pieces.append(Piece(start, end, piece))
        if opening < len(words):
            clauses.append(Clause(opening, len(words), "stop", cues, pieces, []))
        return clauses

    @staticmethod
    def _add_mined(mined: Matcher[str], words: Words, clauses: list[Clause]) -> None:
        for clause in clauses:
            clause.mentions += [
                Mention(start + first, start + last, phrase, start + first)
                for start, end in unread_spans(clause)
                for first, last, phrase in mined.find(words[start:end])
            ]


def _open_sites(clause: Clause) -> Topics:
    """The site that the next clause goes on about: "my eyes are red, itchy and watery"."""
    return {m.site: None for m in clause.mentions if m.site and m.end == clause.end}


def unread_spans(clause: Clause) -> Iterator[tuple[int, int]]:
    """The stretches that hold no mention and no cue. Mined phrases come from these alone."""
    read = [cue[:2] for cue in clause.cues] + [mention[:2] for mention in clause.mentions]
    position = clause.start
    for start, end in sorted(read):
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
