"""Which clauses ask, and what a question takes for granted."""

from spkgdiag.extraction.offline.pairing import Mention
from spkgdiag.extraction.offline.scanner import Clause
from spkgdiag.extraction.words import Words

_DEFINITE = {"the", "my", "your", "his", "her", "this", "these", "cơn"}


def asks(clauses: list[Clause]) -> bool:
    """Whether a doctor's clauses hold a question."""
    return any(ends_as_question(c) or "ask" in c.kinds or "whether" in c.kinds for c in clauses)


def ends_as_question(clause: Clause) -> bool:
    """From a doctor, a closing denial is a question too: "có sốt không", "发烧没有"."""
    if clause.ending == "question":
        return True
    last = clause.cues[-1] if clause.cues else None
    return last is not None and last.end == clause.end and last.kind in ("no", "not")


def presumed(mention: Mention, words: Words, opener: int) -> bool:
    """The cough in "is the cough worse?", and in "咳嗽有痰吗", before the question's `opener`."""
    if mention.end <= opener:
        return True
    is_noun = not mention.site or words[mention.anchor] == "pain"
    return is_noun and mention.start > 0 and words[mention.start - 1] in _DEFINITE


def question_opener(clause: Clause) -> int:
    """Where the question proper starts, if it has an object; otherwise the clause's start."""
    for cue in clause.cues:
        if cue.kind in ("ask", "whether", "has"):
            has_object = cue.kind == "whether" and clause.end - cue.end > 1
            if has_object or any(cue.start < mention.start for mention in clause.mentions):
                return cue.start
            break
    return clause.start
