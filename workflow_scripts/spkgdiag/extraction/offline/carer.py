"""A relative as the patient: "my mother has a fever", from someone who reports nothing else."""

from collections.abc import Iterable, Iterator

from spkgdiag.extraction.offline.clauses import Clause
from spkgdiag.extraction.offline.passages import Passage
from spkgdiag.extraction.offline.scanner import Scanner
from spkgdiag.extraction.words import Words, words_of

_MINE = {"my", "our", "mum", "mom", "dad", "grandma", "grandpa", "tôi", "em", "cháu", "我"}
_THEIRS = {"his", "her", "their", "your"}
_SOMEONE_ELSE = {"me", "self", "child"}


def cared_for(passages: Iterable[Passage], scanner: Scanner) -> Words:
    """The speaker's relative who has the first symptom, if nobody else has any; otherwise ()."""
    owners = _owners(passages, scanner)
    first = next(owners, None)
    return first if first and all(owner in (first, None) for owner in owners) else ()


def make_patient(relative: Words, words: Words, clauses: list[Clause]) -> None:
    for clause in clauses:
        for cue in clause.cues:
            if cue.kind == "other" and words[cue.start : cue.end] == relative:
                cue.kind = "self"
        clause.kinds = {cue.kind for cue in clause.cues}


def _owners(passages: Iterable[Passage], scanner: Scanner) -> Iterator[Words | None]:
    """For each clause with a symptom: the speaker's relative, () for others, None if unsaid."""
    for passage in (passage for passage in passages if passage.setting == "today"):
        words = words_of(passage.text)
        relative: Words | None = None
        for clause in scanner.clauses(words, {}):
            owner = None
            reach = max((mention.anchor for mention in clause.mentions), default=clause.end)
            for cue in (cue for cue in clause.cues if cue.start < reach):
                if cue.kind == "other":
                    said = words[max(cue.start - 1, 0) : cue.end]
                    mine = not _MINE.isdisjoint(said) and said[0] not in _THEIRS
                    owner = relative = words[cue.start : cue.end] if mine else ()
                elif cue.kind in _SOMEONE_ELSE:
                    owner = ()
                elif cue.kind == "pronoun":
                    owner = relative or None
            if clause.mentions:
                yield None if passage.doctor else owner
