"""Which clauses ask, and what a question takes for granted."""

from spkgdiag.extraction.offline.clauses import Clause, Cue
from spkgdiag.extraction.offline.pairing import Mention
from spkgdiag.extraction.offline.scope import is_definite
from spkgdiag.extraction.words import Words

ASKING = {"ask", "whether"}
_SUFFERS = "bị"


def asks(clauses: list[Clause]) -> bool:
    """Whether a doctor's clauses hold a question."""
    return any(question_end(clause) or not clause.kinds.isdisjoint(ASKING) for clause in clauses)


def question_mark(clause: Clause) -> Cue | None:
    return Cue(clause.end, clause.after, "question") if clause.ending == "question" else None


def question_end(clause: Clause) -> Cue | None:
    """From a doctor, a closing denial is a question too: "có sốt không", "发烧没有"."""
    last = clause.cues[-1] if clause.cues else None
    closes = last is not None and last.end == clause.end and last.kind in ("no", "not")
    return question_mark(clause) or (last if closes else None)


def presumed(mention: Mention, words: Words, opener: int) -> bool:
    """The cough in "is the cough worse?", and in "咳嗽有痰吗", before the question's `opener`."""
    return mention.end <= opener or is_definite(mention, words)


def question_opener(clause: Clause, words: Words, doctor: bool) -> int:
    """Where the question proper starts, if it has an object; otherwise the clause's start."""
    for cue in clause.cues:
        if not doctor and (cue.kind == "me" or words[cue.start] == _SUFFERS):
            return clause.end  # "I have a cough is that bad?"
        if cue.kind in ("ask", "whether", "wonder", "has"):
            has_object = cue.kind in ("whether", "wonder") and clause.end - cue.end > 1
            if has_object or any(cue.start < mention.start for mention in clause.mentions):
                return cue.start
            break
    return clause.start
