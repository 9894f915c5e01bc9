"""One person's interview."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from spkgdiag.common.arrays import Mask
from spkgdiag.common.errors import InputError
from spkgdiag.diagnosis.answers import Diagnosis, Finding, ranked
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.inquiry.interviews import NO_QUESTION, Interviews
from spkgdiag.inquiry.questions import Response

Answer = Literal["yes", "no", "skip"]
_RESPONSES: dict[Answer, Response] = {
    "yes": Response.YES,
    "no": Response.NO,
    "skip": Response.SKIPPED,
}


class Consultation:
    """Give an `answer` for as long as there is a `question`, then read `diagnoses`.

    >>> consultation = Diagnoser(seeds=[0]).fit(texts, labels).model_.ask()
    >>> while consultation.question:
    ...     consultation.answer("yes" if consultation.question in ("cough", "fever") else "no")
    >>> consultation.diagnoses[0].disease
    'Flu'
    """

    def __init__(
        self,
        interview: Interviews,
        opening: list[Finding],
        notes: list[str],
        limit: int,
        is_unfamiliar: Callable[[EncodedRecords], Mask],
    ) -> None:
        self.opening = opening
        """What was understood of the complaint."""
        self.notes = notes
        """A line for each extra input that was not read as it was given."""
        self.answers: dict[str, Answer] = {}
        self._interview, self._limit, self._is_unfamiliar = interview, limit, is_unfamiliar
        self._next = self._choose()

    @property
    def question(self) -> str | None:
        """The symptom to ask about. None once it is sure enough, or out of questions."""
        return None if self._next == NO_QUESTION else self._interview.questions.names[self._next]

    def answer(self, answer: Answer) -> None:
        if self.question is None:
            raise InputError("No question is open. Read the diagnoses.")
        if answer not in _RESPONSES:
            raise InputError(f"The answer is '{answer}'. Give yes, no or skip.")
        self.answers[self.question] = answer
        self._interview.hear(np.array([0]), np.array([self._next]), np.array([_RESPONSES[answer]]))
        self._next = self._choose()

    @property
    def diagnoses(self) -> list[Diagnosis]:
        """Every disease, the likeliest first, allowing for what has not been asked."""
        (beliefs,) = self._interview.beliefs
        order = np.argsort(-beliefs, kind="stable")
        return ranked(self._interview.classifier.classes, order.tolist(), beliefs[order].tolist())

    @property
    def unfamiliar(self) -> bool:
        """Whether, by what is known so far, the patient is unlike those in training."""
        return bool(self._is_unfamiliar(self._interview.records(np.array([0])))[0])

    @property
    def has_a_symptom(self) -> bool:
        """Without one, `diagnoses` is little more than how common each disease is."""
        stated = any(found.read_as and found.status == "present" for found in self.opening)
        return stated or "yes" in self.answers.values()

    def _choose(self) -> int:
        if (left := self._limit - len(self.answers)) <= 0:
            return NO_QUESTION
        return int(self._interview.choose(left, yes_or_no=True)[0])
