"""A relative as the patient: "my mother has a fever", from someone who reports nothing else."""

from collections.abc import Iterable, Iterator

from spkgdiag.extraction.offline.scanner import Clause, Scanner
from spkgdiag.extraction.words import Words, words_of

_MINE = {"my", "our", "tôi", "我"}
_SOMEONE_ELSE = {"me", "self", "child"}


def cared_for(turns: Iterable[tuple[str, bool]], scanner: Scanner) -> Words:
    """The speaker's relative who has the first symptom, if nobody else has any; otherwise ()."""
    owners = _owners(turns, scanner)
    first = next(owners, None)
    return first if first and all(owner in (first, None) for owner in owners) else ()


def make_patient(relative: Words, words: Words, clauses: list[Clause]) -> None:
    for clause in clauses:
        for cue in clause.cues:
            if cue.kind == "other" and words[cue.start : cue.end] == relative:
                cue.kind = "self"
        clause.kinds = {cue.kind for cue in clause.cues}


def _owners(turns: Iterable[tuple[str, bool]], scanner: Scanner) -> Iterator[Words | None]:
    """For each clause with a symptom: the speaker's relative, () for others, None if unsaid."""
    for text, doctor in turns:
        words = words_of(text)
        relative: Words | None = None
        for clause in scanner.clauses(words, {}):
            owner = None
            reach = max((mention.anchor for mention in clause.mentions), default=clause.end)
            for cue in (cue for cue in clause.cues if cue.start < reach):
                if cue.kind == "other":
                    mine = not _MINE.isdisjoint(words[max(cue.start - 1, 0) : cue.end])
                    owner = relative = words[cue.start : cue.end] if mine else ()
                elif cue.kind in _SOMEONE_ELSE:
                    owner = ()
                elif cue.kind == "pronoun":
                    owner = relative or None
            if clause.mentions:
                yield None if doctor else owner
