"""What a turn says about each symptom it mentions: states it, asks about it or supposes it."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from spkgdiag.extraction.offline.denial import CARRIED_DENIAL, mention_statuses
from spkgdiag.extraction.offline.pairing import Mention
from spkgdiag.extraction.offline.questions import ends_as_question, presumed, question_opener
from spkgdiag.extraction.offline.scanner import Clause
from spkgdiag.extraction.wordlist import read_all
from spkgdiag.extraction.words import Words
from spkgdiag.records.schema import Status

Mood = Literal["stated", "asked", "asked again", "supposed"]
_SUBJECTS = {"other", "me", "child", "self"}


class Claim(NamedTuple):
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

    def enter(self, clause: Clause, kinds: set[str]) -> None:
        self.past = "now" not in kinds and (self.past or "past" in kinds)
        if self.doctor:
            self.asking = self.asking or "ask" in kinds or ends_as_question(clause)
            self.supposing |= "general" in kinds and not self.asking

    def leave(self, clause: Clause, kinds: set[str]) -> None:
        self.past &= not clause.mentions and clause.ending != "but"
        self.supposing |= self.doctor and "if" in kinds
        self.denying &= clause.ending == "comma"
        subjects = (cue.kind for cue in reversed(clause.cues) if cue.kind in _SUBJECTS)
        self.subject = next(subjects, self.subject)


class ContextReader:
    """Reads the turns of one record, remembering who the patient is."""

    def __init__(self) -> None:
        self._patient: str | None = None

    def claims(self, words: Words, clauses: list[Clause], doctor: bool) -> Iterator[Claim]:
        """Leaves out other people's symptoms and those of the past."""
        for before, sentence in _sentences(clauses):
            state = _Sentence(words, doctor, asking=doctor and ends_as_question(sentence[-1]))
            if before and _goes_on_about_relative(words, before, sentence[0]):
                state.subject = "other"
            claims: list[Claim] = []
            for clause in sentence:
                kinds = {cue.kind for cue in clause.cues}
                state.enter(clause, kinds)
                if clause.mentions and not state.past:
                    claims += self._read_clause(clause, kinds, state)
                elif claims and "it is gone" in kinds:
                    claims[-1] = claims[-1]._replace(status="absent")
                state.leave(clause, kinds)
            yield from claims

    def _read_clause(self, clause: Clause, kinds: set[str], state: _Sentence) -> Iterator[Claim]:
        asked = state.asking or clause.ending == "question" or "wonder" in kinds
        # A patient who asks what can be done about a symptom has it.
        asked &= "presume" not in kinds and (state.doctor or "general" not in kinds)
        opener = question_opener(clause) if asked else clause.start
        subjects = [cue for cue in clause.cues if cue.kind in _SUBJECTS]
        supposed = _supposed_span(clause, kinds, state)
        tests_from = _first(clause, "test") if "test" in kinds else clause.end
        statuses = mention_statuses(clause, state.denying, asked)
        for mention, status in statuses:
            before = bisect_left(subjects, (mention.anchor,))
            subject = subjects[before - 1].kind if before else state.subject
            aside = state.doctor and (mention.start > tests_from or mention.name in _vague_names())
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


def _goes_on_about_relative(words: Words, before: Clause, clause: Clause) -> bool:
    """As in "My sister is ill. She coughs". After "his sister", "he" is the patient again."""
    if not clause.cues or clause.cues[0].kind != "pronoun":
        return False
    subjects = [cue for cue in before.cues if cue.kind in _SUBJECTS]
    return any(cue.kind == "other" and words[cue.start - 1] == "my" for cue in subjects[-1:])


def _supposed_span(clause: Clause, kinds: set[str], state: _Sentence) -> range:
    if state.supposing:
        return range(clause.start, clause.end)
    if "if" not in kinds:
        return range(0)
    start = _first(clause, "if")
    # In a patient's "if I run I get chest pain", the second subject starts a statement.
    subjects = [
        c.start for c in clause.cues if c.start > start and c.kind in {*_SUBJECTS, "pronoun"}
    ]
    return range(start, clause.end if state.doctor or len(subjects) < 2 else subjects[1])


def _first(clause: Clause, kind: str) -> int:
    return next(cue.start for cue in clause.cues if cue.kind == kind)


@cache
def _vague_names() -> frozenset[str]:
    """Categories that doctors explain things with, such as "infection"."""
    return frozenset(name for kind, names in read_all("cues") if kind == "vague" for name in names)
