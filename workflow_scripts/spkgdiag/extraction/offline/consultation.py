"""Follows one record turn by turn, to a last word on each symptom."""

from enum import IntEnum
from typing import NamedTuple

from spkgdiag.extraction.lexicon import Lexicon
from spkgdiag.extraction.offline.answers import answer
from spkgdiag.extraction.offline.context import Claim, ContextReader
from spkgdiag.extraction.offline.scanner import Clause, Scanner
from spkgdiag.extraction.words import Words, locate_words
from spkgdiag.records.schema import Source, Status, finding


class Weight(IntEnum):
    """A later statement replaces an earlier one unless it weighs less."""

    RAISED = 0
    DOCTOR = 1
    PATIENT = 2


class Statement(NamedTuple):
    status: Status
    weight: Weight
    quote: str


class Consultation:
    def __init__(self, lexicon: Lexicon, scanner: Scanner) -> None:
        self._lexicon, self._scanner = lexicon, scanner
        self._context = ContextReader()
        self._statements: dict[str, Statement] = {}
        self._sources: dict[str, Source] = {}
        self._asked: dict[str, Statement] = {}
        self._asked_words: set[Words] = set()
        self._replied = False

    def hear(self, text: str, doctor: bool) -> None:
        if doctor and self._replied:
            self._asked, self._asked_words = {}, set()
        self._replied = not doctor
        words, edges = locate_words(text)
        clauses = self._scanner.clauses(words)
        waiting = len(self._asked)
        for claim in self._context.claims(clauses, doctor):
            quote = text[edges[2 * claim.mention.start] : edges[2 * claim.mention.end - 1]]
            self._note(claim, quote, doctor)
        if self._asked and doctor:
            self._asked_words.update(piece.words for clause in clauses for piece in clause.pieces)
        elif self._asked:
            self._settle(clauses, names_one=len(self._asked) < waiting)

    def findings(self) -> list[dict[str, str | None]]:
        return [
            finding(name, status, self._sources[name], quote)
            for name, (status, _, quote) in self._statements.items()
        ]

    def _note(self, claim: Claim, quote: str, doctor: bool) -> None:
        name = self._lexicon.given_name(quote) or claim.mention.name
        self._sources.setdefault(name, "implicit" if doctor else "explicit")
        if claim.mood == "stated":
            weight = Weight.DOCTOR if doctor else Weight.PATIENT
            self._record(name, Statement(claim.status, weight, quote))
            if not doctor:
                self._asked.pop(name, None)
            return
        self._record(name, Statement("uncertain", Weight.RAISED, quote))
        if doctor and claim.mood == "asked":
            self._asked[name] = Statement(claim.status, Weight.PATIENT, quote)

    def _settle(self, clauses: list[Clause], names_one: bool) -> None:
        status = answer(clauses, self._asked_words, names_one)
        if status is None:
            return
        for name, question in self._asked.items():
            # Agreeing with "no fever, then?" is a denial.
            agrees = status == "present" and question.status == "absent"
            self._record(name, question if agrees else question._replace(status=status))
        self._asked = {}

    def _record(self, name: str, statement: Statement) -> None:
        earlier = self._statements.get(name)
        if earlier is None or statement.weight >= earlier.weight:
            self._statements[name] = statement
