"""What a turn says about each symptom it mentions: states it, asks about it or supposes it."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from spkgdiag.extraction.offline.afterwards import read_backwards, says_it_is_gone
from spkgdiag.extraction.offline.answers import answer
from spkgdiag.extraction.offline.claims import FROM_HEADING, Claim, Mood, Setting, statement
from spkgdiag.extraction.offline.clauses import Clause, Cue
from spkgdiag.extraction.offline.lists import closed_lists, is_item
from spkgdiag.extraction.offline.pairing import Mention
from spkgdiag.extraction.offline.questions import (
    presumed,
    question_end,
    question_opener,
)
from spkgdiag.extraction.offline.scope import (
    PRESENT,
    STATUS_CUES,
    Reading,
    read_forwards,
)
from spkgdiag.extraction.offline.sentence import (
    Sentence,
    is_no_advice,
    lists_for_explanation,
    question_in,
    supposition_in,
)
from spkgdiag.extraction.offline.subjects import goes_on_about_relative, subjects_of
from spkgdiag.extraction.wordlist import read_all
from spkgdiag.extraction.words import Words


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
            state = Sentence(words, doctor, past=setting == "background")
            if doctor:
                state.ends_asking = question_end(sentence[-1])
                state.supposing = lists_for_explanation(sentence)
                # As in "Anything else? Such as a rash."
                if before and before.ending == "question":
                    state.asking = sentence[0].first(("such as",))
            if setting == "advice" and not is_no_advice(sentence, doctor):
                state.supposing = state.supposing or FROM_HEADING
            if before and goes_on_about_relative(words, before, sentence[0]):
                state.subject = "other"
            if found := self._read_sentence(sentence, state, setting == "background"):
                claims += found
                if not doctor and last < len(clauses):
                    _read_sequel(found, words, clauses[last : last + 4])
        return claims

    def _read_sentence(
        self, sentence: list[Clause], state: Sentence, background: bool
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
                goes_on = closed[at] or state.words[clause.start] == "or" or is_item(clause, False)
                state.condition = state.condition if goes_on else None
            if clause.mentions and not state.past:
                question = question_in(clause, state)
                claims += self._read_clause(clause, readings, question, state)
                if forwards and not question:
                    _revise(claims, read_backwards(sentence, at, state.words), clause)
            elif claims and (cue := says_it_is_gone(clause, state.words)):
                claims[-1].status, claims[-1].cue = "absent", cue
            if at + 1 < len(sentence):
                state.leave(clause, background)
        return claims

    def _read_clause(
        self, clause: Clause, readings: list[Reading], question: Cue | None, state: Sentence
    ) -> Iterator[Claim]:
        kinds, subject = clause.kinds, state.subject
        opener = question_opener(clause, state.words, state.doctor) if question else clause.start
        subjects = subjects_of(clause)[::-1]
        condition, supposed = supposition_in(clause, state)
        test = clause.first(("test",)) if state.doctor else None
        for mention, (status, cue) in zip(clause.mentions, readings, strict=True):
            while subjects and subjects[-1].start < mention.anchor:
                subject = subjects.pop().kind
            guess = state.doctor or question or status == "uncertain" or mention.anchor in supposed
            if (test and mention.start > test.start) or (guess and mention.name in _vague_names()):
                continue
            if mention.anchor in supposed and condition and condition.kind == "advice":
                subject = "self"  # Whoever is advised, it is about the patient.
            complains = status == "present" and "aside" not in kinds
            if not self._is_patient(subject, state.doctor, complains):
                continue
            if mention.anchor in supposed:
                yield Claim(mention, status, cue, "supposed", condition)
            elif question and not presumed(mention, state.words, opener):
                mood: Mood = "asked again" if "now" in kinds else "asked"
                yield Claim(mention, status, cue, mood, question)
            else:
                yield statement(mention, status, cue, clause, state.words, state.doctor)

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


def _revise(claims: list[Claim], later: Iterator[tuple[Mention, Reading]], clause: Clause) -> None:
    if revised := {id(mention): reading for mention, reading in later}:
        for claim in claims[-len(revised) - len(clause.mentions) :]:
            if reading := revised.get(id(claim.mention)):
                claim.status, claim.cue = reading


def _read_sequel(claims: list[Claim], words: Words, following: list[Clause]) -> None:
    """One voice may answer itself, on a form or in a recording with no speakers: "Fever? No."."""
    if claims[-1].mood in ("asked", "asked again"):
        if reading := answer(words, following, names_one=False):
            for claim in (claim for claim in claims if claim.mood != "supposed"):
                (claim.status, claim.cue), claim.mood = reading, "stated"
    elif cue := says_it_is_gone(following[0], words):
        claims[-1].status, claims[-1].cue = "absent", cue


@cache
def _vague_names() -> frozenset[str]:
    """Categories that people explain things with, such as "infection"."""
    return frozenset(name for kind, names in read_all("cues") if kind == "vague" for name in names)
