"""Follows one record turn by turn, to a last word on each symptom."""

from dataclasses import dataclass
from enum import IntEnum
from itertools import islice
from operator import attrgetter

from spkgdiag.extraction.lexicon import Lexicon
from spkgdiag.extraction.offline.answers import answer
from spkgdiag.extraction.offline.carer import make_patient
from spkgdiag.extraction.offline.context import Claim, ContextReader
from spkgdiag.extraction.offline.pairing import Topics
from spkgdiag.extraction.offline.questions import asks
from spkgdiag.extraction.offline.scanner import Clause, Scanner
from spkgdiag.extraction.words import Words, word_edges, words_of
from spkgdiag.records.schema import Source, Status

Row = tuple[str, Status, Source, str]
"""The fields of a finding, in order."""

_TURNS_TO_ANSWER = 3
_MOST_TOPICS = 20
_END = attrgetter("mention.end")
_LISTENING = {"ok", "okay", "mm", "hmm", "嗯", "恩", "哦", "噢", "ừ", "vâng", ".", "。", "\n"}
"""A doctor who says only this leaves the question open."""


class Weight(IntEnum):
    """A later statement replaces an earlier one unless it weighs less."""

    RAISED = 0
    HEDGED = 1
    DOCTOR = 2
    PATIENT = 3


@dataclass(slots=True)
class Statement:
    status: Status
    weight: Weight
    quote: str


@dataclass(slots=True)
class Question:
    denied: bool
    """As in "no fever, then?", where agreeing is a denial."""
    quote: str


class Consultation:
    def __init__(self, lexicon: Lexicon, scanner: Scanner, relative: Words = ()) -> None:
        """`relative` is the patient, where a carer speaks."""
        self._relative = relative
        self.opens_with_relative = False
        self._lexicon, self._scanner = lexicon, scanner
        self._context = ContextReader()
        self._statements: dict[str, Statement] = {}
        self._sources: dict[str, Source] = {}
        self._open: dict[str, Question] = {}
        self._passed: dict[str, Question] = {}
        """Asked, then followed by another question: only "none of those" answers these."""
        self._topics: Topics = {}
        self._replies = 0

    def hear(self, text: str, doctor: bool) -> None:
        words = words_of(text)
        if doctor and len(words) <= 4 and _LISTENING.issuperset(words):
            return
        if self._replies >= (1 if doctor else _TURNS_TO_ANSWER):
            self._open, self._passed, self._topics = {}, {}, {}
        self._replies = 0 if doctor else self._replies + 1
        topics = {} if doctor else self._topics
        clauses = self._scanner.clauses(words, topics, always=bool(self._open or self._passed))
        if not clauses:
            return
        if self._relative:
            make_patient(self._relative, words, clauses)
        elif not self._statements:
            self.opens_with_relative |= any("other" in clause.kinds for clause in clauses)
        if doctor and asks(clauses):
            self._follow_question(clauses)
        waiting = len(self._open)
        if claims := self._context.claims(words, clauses, doctor):
            edges = word_edges(text, max(map(_END, claims)))
            for claim in claims:
                start, end = edges[2 * claim.mention.start], edges[2 * claim.mention.end - 1]
                self._note(claim, text[start:end], doctor)
        if not doctor and (self._open or self._passed):
            self._read_reply(words, clauses, names_one=len(self._open) < waiting)

    def _read_reply(self, words: Words, clauses: list[Clause], names_one: bool) -> None:
        if self._passed and any("none of them" in c.kinds for c in clauses):
            self._open, self._passed = self._passed | self._open, {}
            self._settle("absent")
        elif self._open:
            self._settle(answer(words, clauses, names_one))

    def findings(self) -> list[Row]:
        return [
            (name, said.status, self._sources[name], said.quote)
            for name, said in self._statements.items()
        ]

    def _follow_question(self, clauses: list[Clause]) -> None:
        mentions = [mention for clause in clauses for mention in clause.mentions]
        if not mentions:
            self._passed |= self._open
            self._open = {}  # The next "yes" is about something else.
        topics: Topics = {piece.words: None for clause in clauses for piece in clause.pieces}
        if topics:
            topics |= {mention.site: mention.name for mention in mentions}
            self._topics = dict(islice((topics | self._topics).items(), _MOST_TOPICS))

    def _note(self, claim: Claim, quote: str, doctor: bool) -> None:
        name = self._lexicon.given_name(quote) or claim.mention.name
        self._sources.setdefault(name, "implicit" if doctor else "explicit")
        if claim.mood == "stated":
            weight = Weight.DOCTOR if doctor else Weight.PATIENT
            if claim.hedged:
                weight = Weight.HEDGED
            self._record(name, Statement(claim.status, weight, quote))
            if not doctor:
                self._open.pop(name, None)
                self._passed.pop(name, None)
            return
        self._record(name, Statement("uncertain", Weight.RAISED, quote))
        # A question about a symptom that the patient has reported is about its details.
        said = self._statements[name]
        settled = said.status == "present" and said.weight == Weight.PATIENT
        if doctor and claim.mood != "supposed" and (claim.mood == "asked again" or not settled):
            self._open[name] = Question(claim.status == "absent", quote)

    def _settle(self, status: Status | None) -> None:
        if status is None:
            return
        for name, question in self._open.items():
            meant = "absent" if question.denied and status == "present" else status
            self._record(name, Statement(meant, Weight.PATIENT, question.quote))
        self._open = {}

    def _record(self, name: str, statement: Statement) -> None:
        earlier = self._statements.get(name)
        if earlier is None or statement.weight >= earlier.weight:
            self._statements[name] = statement
