"""What a turn says about each symptom it mentions: states it, asks about it or supposes it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from spkgdiag.extraction.offline.denial import CARRIED_DENIAL, is_list, mention_statuses
from spkgdiag.extraction.offline.pairing import Mention
from spkgdiag.extraction.offline.questions import ends_as_question, presumed, question_opener
from spkgdiag.extraction.offline.scanner import Clause, Cue
from spkgdiag.extraction.wordlist import read_all
from spkgdiag.extraction.words import Words
from spkgdiag.records.schema import Status

Mood = Literal["stated", "asked", "asked again", "supposed"]
_SUBJECTS = {"other", "me", "child", "self"}
_NOWHERE = range(0)
_ASKING = {"ask", "whether"}
_LEADING_A_QUESTION = {"has", "now", "or", "child", "not", "no", "denies"}


@dataclass(slots=True)
class Claim:
    mention: Mention
    status: Status
    mood: Mood
    hedged: bool = False
    """A doubt, or a denial of part: "no cough at night" leaves an earlier cough standing."""


@dataclass(slots=True)
class _Sentence:
    """What earlier clauses pass on to later ones."""

    words: Words
    doctor: bool
    asking: bool
    subject: str = "self"
    past: bool = False
    supposing: bool = False
    denying: bool = False
    ends_asking: bool = False

    def enter(self, clause: Clause, kinds: set[str]) -> None:
        self.past = "now" not in kinds and (self.past or "past" in kinds)
        if self.doctor:
            self.asking = self.asking or not kinds.isdisjoint(_ASKING) or ends_as_question(clause)
            # Only a list runs on into a closing question; other clauses before it are statements.
            if self.ends_asking and not self.asking and clause.mentions:
                self.asking = is_list(clause) or bool(kinds & _LEADING_A_QUESTION)
            self.supposing |= "general" in kinds and not self.asking
            self.supposing |= "such as" in kinds and not self.asking

    def leave(self, clause: Clause, kinds: set[str]) -> None:
        self.past &= not clause.mentions and clause.ending != "but"
        self.supposing |= self.doctor and "if" in kinds
        self.denying &= clause.ending == "comma"
        if not kinds.isdisjoint(_SUBJECTS):
            self.subject = _subjects(clause)[-1].kind


class ContextReader:
    """Reads the turns of one record, remembering who the patient is."""

    def __init__(self) -> None:
        self._patient: str | None = None

    def claims(self, words: Words, clauses: list[Clause], doctor: bool) -> list[Claim]:
        """Leaves out other people's symptoms and those of the past."""
        claims: list[Claim] = []
        for before, sentence in _sentences(clauses):
            state = _Sentence(words, doctor, False)
            if doctor:
                state.ends_asking = ends_as_question(sentence[-1])
                state.supposing = len(sentence) > 1 and _lists_for_explanation(sentence)
                state.asking = before is not None and _gives_examples(before, sentence[0])
            if before and _goes_on_about_relative(words, before, sentence[0]):
                state.subject = "other"
            earlier = len(claims)
            for clause in sentence:
                kinds = clause.kinds
                state.enter(clause, kinds)
                if clause.mentions and not state.past:
                    claims += self._read_clause(clause, kinds, state)
                elif "it is gone" in kinds and len(claims) > earlier:
                    claims[-1].status = "absent"
                if clause is not sentence[-1]:
                    state.leave(clause, kinds)
        return claims

    def _read_clause(self, clause: Clause, kinds: set[str], state: _Sentence) -> Iterator[Claim]:
        asked = state.asking or clause.ending == "question" or "wonder" in kinds
        asked |= "whether" in kinds
        # A patient who asks what can be done about a symptom has it.
        asked &= "presume" not in kinds and (state.doctor or "general" not in kinds)
        opener = question_opener(clause) if asked else clause.start
        subjects = [] if kinds.isdisjoint(_SUBJECTS) else _subjects(clause)[::-1]
        subject = state.subject
        supposed = _supposed_span(clause, kinds, state)
        tests_from = _first(clause, "test") if "test" in kinds else clause.end
        statuses = mention_statuses(clause, state.denying, asked)
        for mention, status in statuses:
            while subjects and subjects[-1].start < mention.anchor:
                subject = subjects.pop().kind
            guess = state.doctor or asked or status == "uncertain" or mention.anchor in supposed
            aside = state.doctor and mention.start > tests_from
            aside |= guess and mention.name in _vague_names()
            if aside or not self._is_patient(subject, state.doctor):
                continue
            if mention.anchor in supposed:
                yield Claim(mention, status, "supposed")
            elif asked and not presumed(mention, state.words, opener):
                yield Claim(mention, status, "asked again" if "now" in kinds else "asked")
            else:
                hedged = status == "uncertain" or (status == "absent" and "partly" in kinds)
                yield Claim(mention, status, "stated", hedged)
        state.denying = (state.denying or CARRIED_DENIAL in kinds) and statuses[-1][1] == "absent"

    def _is_patient(self, subject: str, doctor: bool) -> bool:
        """Of "I" and "my son", the patient is the first one said to have a symptom."""
        if doctor or subject not in ("me", "child"):
            return subject != "other"
        self._patient = self._patient or subject
        return subject == self._patient


def _sentences(clauses: list[Clause]) -> Iterator[tuple[Clause | None, list[Clause]]]:
    """Those that mention a symptom, each after the clause that precedes it."""
    first, mentions = 0, False
    for last, clause in enumerate(clauses, 1):
        mentions = mentions or bool(clause.mentions)
        if clause.ending in ("stop", "question") or last == len(clauses):
            if mentions:
                yield clauses[first - 1] if first else None, clauses[first:last]
            first, mentions = last, False


def _lists_for_explanation(sentence: list[Clause]) -> bool:
    """As in "Fever, rash and cough are common": bare items that a general remark goes on from."""
    for clause in sentence:
        if "general" in clause.kinds or not is_list(clause):
            return "general" in clause.kinds and not ends_as_question(sentence[-1])
    return False


def _gives_examples(before: Clause, clause: Clause) -> bool:
    """As in "Anything else? Such as a rash."."""
    return before.ending == "question" and "such as" in clause.kinds


def _goes_on_about_relative(words: Words, before: Clause, clause: Clause) -> bool:
    """As in "My sister is ill. She coughs". After "his sister", "he" is the patient again."""
    if not clause.cues or clause.cues[0].kind != "pronoun":
        return False
    subjects = _subjects(before)
    return any(cue.kind == "other" and words[cue.start - 1] == "my" for cue in subjects[-1:])


def _supposed_span(clause: Clause, kinds: set[str], state: _Sentence) -> range:
    if state.supposing:
        return range(clause.start, clause.end)
    if "if" not in kinds:
        return _NOWHERE
    start = _first(clause, "if")
    # In a patient's "if I run I get chest pain", the second subject starts a statement.
    subjects = [
        c.start for c in clause.cues if c.start > start and c.kind in {*_SUBJECTS, "pronoun"}
    ]
    return range(start, clause.end if state.doctor or len(subjects) < 2 else subjects[1])


def _subjects(clause: Clause) -> list[Cue]:
    return [cue for cue in clause.cues if cue.kind in _SUBJECTS]


def _first(clause: Clause, kind: str) -> int:
    return next(cue.start for cue in clause.cues if cue.kind == kind)


@cache
def _vague_names() -> frozenset[str]:
    """Categories that people explain things with, such as "infection"."""
    return frozenset(name for kind, names in read_all("cues") if kind == "vague" for name in names)
