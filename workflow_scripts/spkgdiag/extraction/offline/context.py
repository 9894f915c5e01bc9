"""What a turn says about each symptom it mentions: states it, asks about it or supposes it."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Literal

from msgspec import Struct

from spkgdiag.extraction.offline.answers import answer
from spkgdiag.extraction.offline.clauses import Clause, Cue
from spkgdiag.extraction.offline.lists import closed_lists, is_bare, is_item
from spkgdiag.extraction.offline.pairing import Mention
from spkgdiag.extraction.offline.questions import (
    ASKING,
    presumed,
    question_end,
    question_mark,
    question_opener,
)
from spkgdiag.extraction.offline.scope import (
    PRESENT,
    STATUS_CUES,
    Reading,
    read_backwards,
    read_forwards,
)
from spkgdiag.extraction.offline.subjects import SUBJECTS, goes_on_about_relative, subjects_of
from spkgdiag.extraction.wordlist import is_content, read_all
from spkgdiag.extraction.words import Words, is_han
from spkgdiag.records.schema import Status

Mood = Literal["stated", "asked", "asked again", "supposed"]
Setting = Literal["today", "background", "advice", "closing"]
"""What a passage is about, where its own words don't say. In a doctor's `closing` words, the bare
name of a symptom may be a diagnosis."""

FROM_HEADING = Cue(0, 0, "heading")
_LEADING_A_QUESTION = {"has", "now", "or", "child", "not", "no", "denies"}
_LONGEST_BARE_CLAUSE = 12
_LASTING = {"advice", "if", "denies", *SUBJECTS}
_ASSERTING = {"me", "reports", "now", "aside", "affirms", "grade"}


class Claim(Struct, gc=False):
    mention: Mention
    status: Status
    cue: Cue | None
    """What denies or doubts it."""
    mood: Mood = "stated"
    mood_cue: Cue | None = None
    """What makes it a question or a supposition."""
    partial: bool = False
    """It is about some times only: "no cough at night" leaves an earlier cough standing."""
    sweeping: bool = True
    """A denial that is bare, or says that it is over. Others may be of one place or occasion."""
    asserted: bool = False
    """More than its bare name, which could be an echo."""

    @property
    def is_hedged(self) -> bool:
        return self.status == "uncertain" or (self.status == "absent" and self.partial)


class _Sentence(Struct, gc=False):
    """What earlier clauses pass on to later ones."""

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
        if self.supposing is not FROM_HEADING and clause.cues and clause.cues[0].kind == "reports":
            self.supposing = self.supposing if self.doctor else None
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
        self.supposing = self.supposing or clause.first(
            ("advice", "if") if self.doctor else ("advice",)
        )
        if clause.ending == "comma":
            self.condition = self.condition or clause.first(("if",))
        self.denying |= "denies" in clause.kinds
        # In "denies travel, sick contacts or fever" they are no subject.
        if not clause.kinds.isdisjoint(SUBJECTS) and (clause.mentions or not self.denying):
            self.subject = subjects_of(clause)[-1].kind


class ContextReader:
    """Reads the turns of one record, remembering who the patient is."""

    def __init__(self, patient: str | None = None) -> None:
        self.patient = patient
        """Of "me" and "child", the one given, or else the first to have a symptom."""
        self.complaints = Counter[str]()
        """How many symptoms each of those two has, but for ones mentioned as an aside."""

    def claims(
        self, words: Words, clauses: list[Clause], doctor: bool, setting: Setting
    ) -> list[Claim]:
        """Leaves out other people's symptoms and those of the past."""
        claims: list[Claim] = []
        for first, last in _sentences(clauses):
            sentence, before = clauses[first:last], clauses[first - 1] if first else None
            state = _Sentence(words, doctor, past=setting == "background")
            if doctor:
                state.ends_asking = question_end(sentence[-1])
                state.supposing = _lists_for_explanation(sentence)
                # As in "Anything else? Such as a rash."
                if before and before.ending == "question":
                    state.asking = sentence[0].first(("such as",))
            if setting == "advice" and not _is_no_advice(sentence, doctor):
                state.supposing = state.supposing or FROM_HEADING
            if before and goes_on_about_relative(words, before, sentence[0]):
                state.subject = "other"
            if found := self._read_sentence(sentence, state, setting == "background"):
                claims += found
                if not doctor and last < len(clauses):
                    _read_sequel(found, words, clauses[last : last + 4])
        return claims

    def _read_sentence(
        self, sentence: list[Clause], state: _Sentence, background: bool
    ) -> list[Claim]:
        claims: list[Claim] = []
        is_plain = all(clause.kinds.isdisjoint(STATUS_CUES) for clause in sentence)
        forwards = None if is_plain else read_forwards(sentence, state.words)
        closed: list[bool] = []
        for at, clause in enumerate(sentence):
            readings = next(forwards) if forwards else [PRESENT] * len(clause.mentions)
            state.enter(clause)
            if state.condition:
                closed = closed or closed_lists(sentence)
                state.condition = state.condition if closed[at] or is_item(clause, False) else None
            if clause.mentions and not state.past:
                question = _question(clause, state)
                claims += self._read_clause(clause, readings, question, state)
                if forwards and not question:
                    _revise(claims, read_backwards(sentence, at, state.words))
            elif claims and (cue := _says_it_is_gone(clause, state.words)):
                claims[-1].status, claims[-1].cue = "absent", cue
            if at + 1 < len(sentence):
                state.leave(clause, background)
        return claims

    def _read_clause(
        self, clause: Clause, readings: list[Reading], question: Cue | None, state: _Sentence
    ) -> Iterator[Claim]:
        kinds, subject = clause.kinds, state.subject
        opener = question_opener(clause, state.words, state.doctor) if question else clause.start
        subjects = subjects_of(clause)[::-1]
        condition, supposed = _supposition(clause, state)
        test = clause.first(("test",)) if state.doctor else None
        for mention, (status, cue) in zip(clause.mentions, readings, strict=True):
            while subjects and subjects[-1].start < mention.anchor:
                subject = subjects.pop().kind
            guess = state.doctor or question or status == "uncertain" or mention.anchor in supposed
            if (test and mention.start > test.start) or (guess and mention.name in _vague_names()):
                continue
            if mention.anchor in supposed and condition and condition.kind == "advice":
                subject = "self"  # Whoever is advised, it is about the patient.
            if not self._is_patient(
                subject, state.doctor, status == "present" and "aside" not in kinds
            ):
                continue
            if mention.anchor in supposed:
                yield Claim(mention, status, cue, "supposed", condition)
            elif question and not presumed(mention, state.words, opener):
                yield Claim(
                    mention, status, cue, "asked again" if "now" in kinds else "asked", question
                )
            else:
                has = "has" in kinds and (state.doctor or not is_han(state.words[mention.start]))
                asserted = has or status != "present" or not kinds.isdisjoint(_ASSERTING)
                yield Claim(
                    mention,
                    status,
                    cue,
                    partial="partly" in kinds,
                    sweeping=not cue or _is_sweeping(mention, clause, state.words),
                    asserted=asserted,
                )

    def _is_patient(self, subject: str, doctor: bool, complains: bool) -> bool:
        if doctor or subject not in ("me", "child"):
            return subject != "other"
        self.complaints[subject] += complains
        self.patient = self.patient or subject
        return subject == self.patient


def _sentences(clauses: list[Clause]) -> Iterator[tuple[int, int]]:
    """The first clause and the end of each that mentions a symptom."""
    first, mentions = 0, False
    for last, clause in enumerate(clauses, 1):
        mentions = mentions or bool(clause.mentions)
        if clause.ending in ("stop", "question") or last == len(clauses):
            if mentions:
                yield first, last
            first, mentions = last, False


def _question(clause: Clause, state: _Sentence) -> Cue | None:
    # A patient who asks what can be done about a symptom has it.
    if "presume" in clause.kinds or (not state.doctor and "general" in clause.kinds):
        return None
    return state.asking or clause.first(("wonder", "whether")) or question_mark(clause)


def _is_no_advice(sentence: list[Clause], doctor: bool) -> bool:
    """Among advice, a doctor's outright question, or a note's "also complains of a rash"."""
    first, last = next(clause for clause in sentence if clause.mentions), sentence[-1]
    before = [cue for c in sentence for cue in c.cues if cue.start < first.mentions[0].start]
    if not doctor:
        return any(cue.kind == "reports" for cue in before)
    if any(cue.kind in ("if", "advice") for cue in before):
        return False
    opens_asking = any(cue.kind in ASKING and 0 <= cue.start - first.start <= 2 for cue in before)
    is_short = last.end - sentence[0].start <= _LONGEST_BARE_CLAUSE and bool(last.mentions)
    return opens_asking or bool(is_short and question_end(last))


def _is_sweeping(mention: Mention, clause: Clause, words: Words) -> bool:
    if "now" in clause.kinds or is_han(words[mention.start]):
        return True
    if (
        clause.end - clause.start > _LONGEST_BARE_CLAUSE
        or "never" in words[clause.start : clause.end]
    ):
        return False
    names_no_site = mention.site and mention.anchor == mention.start
    return not names_no_site and sum(b - a for a, b in clause.unread_spans()) <= 1


def _revise(claims: list[Claim], later: Iterator[tuple[Mention, Reading]]) -> None:
    if revised := {id(mention): reading for mention, reading in later}:
        for claim in reversed(claims):
            if reading := revised.pop(id(claim.mention), None):
                claim.status, claim.cue = reading
            if not revised:
                return


def _says_it_is_gone(clause: Clause, words: Words) -> Cue | None:
    """As in "I had a cough, but not any more" and "Headache, resolved"."""
    if clause.mentions:
        return None
    if words[clause.start : clause.end] in (("none",), ("nil",), ("denied",)):
        return clause.cues[0]
    cue = clause.first(("it is gone", "gone"))
    if not cue or cue.kind == "it is gone":
        return cue
    if is_han(words[cue.start]):  # "好了" is as often "all right".
        return None
    opening = (words[start:end] for start, end in clause.unread_spans() if start < cue.start)
    return (
        None
        if any(is_content(word) for span in opening for word in span) or clause.end - cue.end > 2
        else cue
    )


def _read_sequel(claims: list[Claim], words: Words, following: list[Clause]) -> None:
    """One voice may answer itself, on a form or in a recording with no speakers: "Fever? No."."""
    if claims[-1].mood in ("asked", "asked again"):
        if reading := answer(words, following, names_one=False):
            for claim in (claim for claim in claims if claim.mood != "supposed"):
                (claim.status, claim.cue), claim.mood = reading, "stated"
    elif cue := _says_it_is_gone(following[0], words):
        claims[-1].status, claims[-1].cue = "absent", cue


def _lists_for_explanation(sentence: list[Clause]) -> Cue | None:
    """As in "Fever, rash and cough are common": bare items that a general remark goes on from."""
    for clause in sentence if len(sentence) > 1 else ():
        if "general" in clause.kinds or not is_bare(clause):
            return None if question_end(sentence[-1]) else clause.first(("general",))
    return None


def _supposition(clause: Clause, state: _Sentence) -> tuple[Cue | None, range]:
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


@cache
def _vague_names() -> frozenset[str]:
    """Categories that people explain things with, such as "infection"."""
    return frozenset(name for kind, names in read_all("cues") if kind == "vague" for name in names)
