"""What a turn says about each symptom it mentions: asserts, denies, doubts, supposes or asks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from spkgdiag.extraction.offline.denial import CARRIED_DENIAL, mention_statuses
from spkgdiag.extraction.offline.pairing import Mention
from spkgdiag.extraction.offline.scanner import Clause
from spkgdiag.records.schema import Status

Mood = Literal["stated", "asked", "supposed"]
_SUBJECTS = {"other", "me", "child", "self"}


class Claim(NamedTuple):
    mention: Mention
    status: Status
    mood: Mood


@dataclass(slots=True)
class _Sentence:
    """What earlier clauses pass on to later ones."""

    subject: str = "self"
    past: bool = False
    asking: bool = False
    supposed_from: int | None = None
    denying: bool = False


class ContextReader:
    """Reads the turns of one record, remembering who the patient is."""

    def __init__(self) -> None:
        self._patient: str | None = None

    def claims(self, clauses: list[Clause], doctor: bool) -> Iterator[Claim]:
        """Leaves out other people's symptoms and those of the past."""
        first = 0
        for last, clause in enumerate(clauses, 1):
            if clause.ending in ("stop", "question") or last == len(clauses):
                sentence, first = clauses[first:last], last
                if any(part.mentions for part in sentence):
                    yield from self._read_sentence(sentence, doctor)

    def _read_sentence(self, clauses: list[Clause], doctor: bool) -> Iterator[Claim]:
        state = _Sentence(asking=doctor and clauses[-1].ending == "question")
        for clause in clauses:
            kinds = {cue.kind for cue in clause.cues}
            state.past = "now" not in kinds and (state.past or "past" in kinds)
            state.asking |= doctor and ("ask" in kinds or _ends_in_denial(clause))
            if "if" in kinds and state.supposed_from is None:
                state.supposed_from = next(cue.start for cue in clause.cues if cue.kind == "if")
            yield from self._read_clause(clause, kinds, state, doctor)
            state.past &= not clause.mentions and clause.ending != "but"
            if not doctor:
                state.supposed_from = None

    def _read_clause(
        self, clause: Clause, kinds: set[str], state: _Sentence, doctor: bool
    ) -> Iterator[Claim]:
        asked = state.asking or clause.ending == "question" or "wonder" in kinds
        asked &= "presume" not in kinds
        subjects = [cue for cue in reversed(clause.cues) if cue.kind in _SUBJECTS]
        statuses = mention_statuses(clause, state.denying, asked)
        for mention, status in statuses:
            while subjects and subjects[-1].start < mention.anchor:
                state.subject = subjects.pop().kind
            if not state.past and self._is_patient(state.subject, doctor):
                supposed = state.supposed_from is not None and state.supposed_from < mention.anchor
                yield Claim(mention, status, "supposed" if supposed else _mood(asked))
        if subjects:
            state.subject = subjects[0].kind
        state.denying = _list_goes_on(clause, statuses, state.denying or CARRIED_DENIAL in kinds)

    def _is_patient(self, subject: str, doctor: bool) -> bool:
        """Of "I" and "my son", the patient is the first one said to have a symptom."""
        if doctor or subject not in ("me", "child"):
            return subject != "other"
        self._patient = self._patient or subject
        return subject == self._patient


def _mood(asked: bool) -> Mood:
    return "asked" if asked else "stated"


def _ends_in_denial(clause: Clause) -> bool:
    """From a doctor that is a question: "có sốt không", "发烧没有"."""
    return any(cue.end == clause.end and cue.kind in ("no", "not") for cue in clause.cues[-1:])


def _list_goes_on(clause: Clause, statuses: list[tuple[Mention, Status]], denying: bool) -> bool:
    if not (denying and statuses and clause.ending == "comma"):
        return False
    mention, status = statuses[-1]
    return status == "absent" and mention.end == clause.end
