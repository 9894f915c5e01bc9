"""Follows one record turn by turn, to a last word on each symptom."""

from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from spkgdiag.extraction.lexicon import Lexicon
from spkgdiag.extraction.offline.answers import answer
from spkgdiag.extraction.offline.context import Claim, ContextReader
from spkgdiag.extraction.offline.pairing import Topics
from spkgdiag.extraction.offline.questions import asks
from spkgdiag.extraction.offline.scanner import Clause, Scanner
from spkgdiag.extraction.words import word_edges, words_of
from spkgdiag.records.schema import Source, Status, finding

_TURNS_TO_ANSWER = 3
_MOST_TOPICS = 20


class Weight(IntEnum):
    """A later statement replaces an earlier one unless it weighs less."""

    RAISED = 0
    HEDGED = 1
    DOCTOR = 2
    PATIENT = 3


class Statement(NamedTuple):
    status: Status
    weight: Weight
    quote: str


class Question(NamedTuple):
    denied: bool
    """As in "no fever, then?", where agreeing is a denial."""
    quote: str


class Consultation:
    def __init__(self, lexicon: Lexicon, scanner: Scanner) -> None:
        self._lexicon, self._scanner = lexicon, scanner
        self._context = ContextReader()
        self._statements: dict[str, Statement] = {}
        self._sources: dict[str, Source] = {}
        self._open: dict[str, Question] = {}
        self._topics: Topics = {}
        self._replies = 0

    def hear(self, text: str, doctor: bool) -> None:
        if self._replies >= (1 if doctor else _TURNS_TO_ANSWER):
            self._open, self._topics = {}, {}
        self._replies = 0 if doctor else self._replies + 1
        words = words_of(text)
        clauses = self._scanner.clauses(words, {} if doctor else self._topics)
        if doctor and (self._open or any(c.pieces for c in clauses)) and asks(clauses):
            self._follow_question(clauses)
        waiting = len(self._open)
        if any(clause.mentions for clause in clauses):
            edges = word_edges(text)
            for claim in self._context.claims(words, clauses, doctor):
                start, end = edges[2 * claim.mention.start], edges[2 * claim.mention.end - 1]
                self._note(claim, text[start:end], doctor)
        if self._open and not doctor:
            self._settle(answer(clauses, names_one=len(self._open) < waiting))

    def findings(self) -> list[dict[str, str | None]]:
        return [
            finding(name, status, self._sources[name], quote)
            for name, (status, _, quote) in self._statements.items()
        ]

    def _follow_question(self, clauses: list[Clause]) -> None:
        mentions = [mention for clause in clauses for mention in clause.mentions]
        if not mentions:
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
            return
        self._record(name, Statement("uncertain", Weight.RAISED, quote))
        # A question about a symptom that the patient has reported is about its details.
        settled = self._statements[name][:2] == ("present", Weight.PATIENT)
        if doctor and claim.mood != "supposed" and (claim.mood == "asked again" or not settled):
            self._open[name] = Question(claim.status == "absent", quote)

    def _settle(self, status: Status | None) -> None:
        if status is None:
            return
        for name, (denied, quote) in self._open.items():
            meant = "absent" if denied and status == "present" else status
            self._record(name, Statement(meant, Weight.PATIENT, quote))
        self._open = {}

    def _record(self, name: str, statement: Statement) -> None:
        earlier = self._statements.get(name)
        if earlier is None or statement.weight >= earlier.weight:
            self._statements[name] = statement
