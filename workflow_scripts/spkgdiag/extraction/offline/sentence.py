"""What a sentence's earlier clauses pass on to its later ones: a subject, a time, a mood."""

from msgspec import Struct

from spkgdiag.extraction.offline.claims import FROM_HEADING
from spkgdiag.extraction.offline.clauses import SHORT, Clause, Cue
from spkgdiag.extraction.offline.lists import is_bare
from spkgdiag.extraction.offline.questions import (
    ASKING,
    question_end,
    question_mark,
)
from spkgdiag.extraction.offline.subjects import SUBJECTS, subjects_of
from spkgdiag.extraction.words import Words

_LEADING_A_QUESTION = {"has", "now", "or", "child", "not", "no", "denies"}
_LASTING = {"advice", "if", "denies", *SUBJECTS}


class Sentence(Struct, gc=False):
    words: Words
    doctor: bool
    past: bool
    subject: str = "self"
    denying: bool = False
    asking: Cue | None = None
    ends_asking: Cue | None = None
    supposing: Cue | None = None
    condition: Cue | None = None
    """A patient's or a note's, which lasts only as long as its list."""

    def enter(self, clause: Clause) -> None:
        kinds = clause.kinds
        if not (kinds or self.doctor):
            return
        # "Presents with" leaves the past behind, but "significant for" does not.
        if self.past and (cue := clause.first(("reports",))) and self.words[cue.end - 1] != "for":
            self.past = False
        self.past = "now" not in kinds and (self.past or "past" in kinds)
        # A note's advice ends where the patient's account starts again.
        is_account = not self.doctor and clause.cues[0].kind == "reports"
        if is_account and self.supposing is not FROM_HEADING:
            self.supposing = None
        if self.doctor:
            self.asking = self.asking or clause.first(ASKING) or question_end(clause)
            # Only a list runs on into a closing question; other clauses before it are statements.
            if self.ends_asking and not self.asking and clause.mentions:
                is_listed = is_bare(clause) or not kinds.isdisjoint(_LEADING_A_QUESTION)
                self.asking = self.ends_asking if is_listed else None
            if not (self.asking or self.supposing):
                self.supposing = clause.first(("general", "such as"))

    def leave(self, clause: Clause, background: bool) -> None:
        self.past &= background or (not clause.mentions and clause.ending != "but")
        if clause.ending != "comma":
            self.condition = None
        if clause.kinds.isdisjoint(_LASTING):
            return
        lasting = ("advice", "if") if self.doctor else ("advice",)
        self.supposing = self.supposing or clause.first(lasting)
        if clause.ending == "comma":
            self.condition = self.condition or clause.first(("if",))
        self.denying |= "denies" in clause.kinds
        # In "denies travel, sick contacts or fever" they are no subject.
        if not clause.kinds.isdisjoint(SUBJECTS) and (clause.mentions or not self.denying):
            self.subject = subjects_of(clause)[-1].kind


def question_in(clause: Clause, state: Sentence) -> Cue | None:
    # A patient who asks what can be done about a symptom has it.
    if "presume" in clause.kinds or (not state.doctor and "general" in clause.kinds):
        return None
    return state.asking or clause.first(("wonder", "whether")) or question_mark(clause)


def is_no_advice(sentence: list[Clause], doctor: bool) -> bool:
    """Among advice, a doctor's outright question, or a note's "also complains of a rash"."""
    first, last = next(clause for clause in sentence if clause.mentions), sentence[-1]
    before = [cue for c in sentence for cue in c.cues if cue.start < first.mentions[0].start]
    if not doctor:
        return any(cue.kind == "reports" for cue in before)
    if any(cue.kind in ("if", "advice") for cue in before):
        return False
    opens_asking = any(cue.kind in ASKING and 0 <= cue.start - first.start <= 2 for cue in before)
    is_short = last.end - sentence[0].start <= SHORT and bool(last.mentions)
    return opens_asking or bool(is_short and question_end(last))


def lists_for_explanation(sentence: list[Clause]) -> Cue | None:
    """As in "Fever, rash and cough are common": bare items that a general remark goes on from."""
    for clause in sentence if len(sentence) > 1 else ():
        if "general" in clause.kinds or not is_bare(clause):
            return None if question_end(sentence[-1]) else clause.first(("general",))
    return None


def supposition_in(clause: Clause, state: Sentence) -> tuple[Cue | None, range]:
    """What makes part of the clause hypothetical, and that part."""
    cue = state.supposing or state.condition or clause.first(("if", "advice", "as needed"))
    if not cue:
        return None, range(0)
    if state.supposing or state.condition or "as needed" in clause.kinds:
        return cue, range(clause.start, clause.end)
    # In a patient's "if I run I get chest pain", the second subject starts a statement.
    subjects = [
        other.start
        for other in clause.cues
        if other.start > cue.start
        and other.kind in (*SUBJECTS, "pronoun", "statement")
        and "or" not in state.words[other.start - 2 : other.start]
    ]
    ends = [] if state.doctor or "advice" in clause.kinds else subjects[1:2]
    ends += [c.start for c in clause.cues if c.kind == "reports" and c.start > cue.end + 3]
    return cue, range(cue.start, min([*ends, clause.end]))
