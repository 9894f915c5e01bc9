"""Follows one record turn by turn, to a last word on each symptom."""

from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from spkgdiag.extraction.concepts import initials
from spkgdiag.extraction.lexicon import Lexicon
from spkgdiag.extraction.offline.answers import answer
from spkgdiag.extraction.offline.carer import make_patient
from spkgdiag.extraction.offline.claims import FROM_HEADING, Claim
from spkgdiag.extraction.offline.clauses import Clause, Cue
from spkgdiag.extraction.offline.context import ContextReader
from spkgdiag.extraction.offline.pairing import Mention, Topics
from spkgdiag.extraction.offline.passages import Passage
from spkgdiag.extraction.offline.questions import asks
from spkgdiag.extraction.offline.scanner import Scanner
from spkgdiag.extraction.offline.scope import Reading
from spkgdiag.extraction.words import Words, word_edges, words_of
from spkgdiag.records.schema import Source, Status

_TURNS_TO_ANSWER = 3
_MOST_TOPICS = 20
_LISTENING = {"ok", "okay", "mm", "hmm", "嗯", "恩", "哦", "噢", "ừ", "vâng", ".", "。", "\n"}
"""A doctor who says only this leaves the question open."""


class Weight(IntEnum):
    """A later statement replaces an earlier one unless it weighs less."""

    RAISED = 0
    HEDGED = 1
    DOCTOR = 2
    PATIENT = 3


class Statement(Struct, gc=False):
    status: Status
    weight: Weight
    quote: str
    cue: str | None


class Question(NamedTuple):
    quote: str
    denial: str | None
    """As in "no fever, then?", where agreeing is a denial."""


class _Quoter(Struct, gc=False):
    """Gives a passage's own spelling of some of its words."""

    passage: Passage
    edges: list[int]

    def __call__(self, span: Mention | Cue) -> str:
        if span is FROM_HEADING:
            return self.passage.heading
        if len(self.edges) <= 2 * span.end:
            self.edges = word_edges(self.passage.text, 2 * span.end)
        return self.passage.original[self.edges[2 * span.start] : self.edges[2 * span.end - 1]]


class Dialogue:
    def __init__(
        self, lexicon: Lexicon, scanner: Scanner, relative: Words = (), patient: str | None = None
    ) -> None:
        """Where a carer speaks, the patient is their `relative`, or `patient` is "child"."""
        self.statements: dict[str, Statement] = {}
        self.sources: dict[str, Source] = {}
        self.context = ContextReader(patient)
        self.opens_with_relative = False
        self._relative, self._lexicon, self._scanner = relative, lexicon, scanner
        self._open: dict[str, Question] = {}
        self._passed: dict[str, Question] = {}
        """Asked, then followed by another question: only "none of those" answers these."""
        self._advised: set[str] = set()
        self._topics: Topics = {}
        self._replies = 0

    def hear(self, passage: Passage) -> None:
        words, doctor = words_of(passage.text), passage.doctor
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
        elif not self.statements:
            self.opens_with_relative |= any("other" in clause.kinds for clause in clauses)
        if doctor and asks(clauses):
            self._follow_question(clauses)
        waiting, quoted = len(self._open), _Quoter(passage, [])
        for claim in self.context.claims(words, clauses, doctor, passage.setting):
            is_verdict = passage.setting == "advice" or (
                passage.setting == "closing" and not claim.asserted
            )
            if doctor and is_verdict and claim.mood == "stated":
                self._advised.add(claim.mention.name)
            else:
                self._note(claim, quoted, doctor)
        if not doctor and (self._open or self._passed):
            self._read_reply(words, clauses, quoted, names_one=len(self._open) < waiting)

    def _read_reply(
        self, words: Words, clauses: list[Clause], quoted: _Quoter, names_one: bool
    ) -> None:
        denials = (clause.first(("none of them",)) for clause in clauses if self._passed)
        if cue := next(filter(None, denials), None):
            self._open, self._passed = self._passed | self._open, {}
            self._settle(Reading("absent", cue), quoted)
        elif self._open and (reading := answer(words, clauses, names_one)):
            self._settle(reading, quoted)

    def _follow_question(self, clauses: list[Clause]) -> None:
        mentions = [mention for clause in clauses for mention in clause.mentions]
        if not mentions:
            self._passed |= self._open
            self._open = {}  # The next "yes" is about something else.
        topics: Topics = {piece.words: None for clause in clauses for piece in clause.pieces}
        if topics:
            topics |= {mention.site: mention.name for mention in mentions}
            self._topics = dict(islice((topics | self._topics).items(), _MOST_TOPICS))

    def _note(self, claim: Claim, quoted: _Quoter, doctor: bool) -> None:
        quote = quoted(claim.mention)
        given = self._lexicon.given_name(quote)
        if len(quote) <= 3 and not (given or quote.isupper()) and quote.upper() in initials():
            return
        name = given or claim.mention.name
        self.sources.setdefault(name, "implicit" if doctor else "explicit")
        cue = quoted(claim.cue) if claim.cue and claim.status != "present" else None
        if claim.mood == "stated":
            # Whoever only repeats what they were told to watch for does not have it.
            if name in self._advised and not claim.asserted:
                return
            earlier = self.statements.get(name)
            if (
                not claim.sweeping
                and earlier
                and earlier.status == "present"
                and earlier.weight == Weight.PATIENT
            ):
                return
            weight = Weight.DOCTOR if doctor else Weight.PATIENT
            self._record(
                name,
                Statement(claim.status, Weight.HEDGED if claim.is_hedged else weight, quote, cue),
            )
            if not doctor:
                self._open.pop(name, None)
                self._passed.pop(name, None)
            return
        if claim.mood == "supposed" and quoted.passage.setting == "advice":
            self._advised.add(name)
        raised_by = quoted(claim.mood_cue) if claim.mood_cue else None
        self._record(name, Statement("uncertain", Weight.RAISED, quote, raised_by))
        # A question about a symptom that the patient has reported is about its details.
        said = self.statements[name]
        settled = said.status == "present" and said.weight == Weight.PATIENT
        if doctor and claim.mood != "supposed" and (claim.mood == "asked again" or not settled):
            self._open[name] = Question(quote, cue if claim.status == "absent" else None)

    def _settle(self, reading: Reading, quoted: _Quoter) -> None:
        cue = quoted(reading.cue) if reading.cue and reading.status != "present" else None
        for name, (quote, denial) in self._open.items():
            status = "absent" if denial and reading.status == "present" else reading.status
            self._record(name, Statement(status, Weight.PATIENT, quote, cue or denial))
        self._open = {}

    def _record(self, name: str, statement: Statement) -> None:
        earlier = self.statements.get(name)
        if earlier is None or statement.weight >= earlier.weight:
            self.statements[name] = statement
