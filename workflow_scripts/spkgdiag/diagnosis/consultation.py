"""One person's interview."""

from collections.abc import Callable, Mapping

import numpy as np

from spkgdiag.common.arrays import Mask
from spkgdiag.common.errors import InputError
from spkgdiag.diagnosis.answers import Answer, Diagnosis, Finding, ranked
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.inquiry.interviews import NO_QUESTION, Interviews
from spkgdiag.inquiry.questions import Response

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
        answers: Mapping[str, Answer],
    ) -> None:
        self.opening = opening
        """What was understood of the complaint."""
        self.notes = notes
        """A line for each extra input that was not read as it was given."""
        self.answers: dict[str, Answer] = {}
        self._interview, self._limit, self._is_unfamiliar = interview, limit, is_unfamiliar
        self._hear(answers)

    @property
    def question(self) -> str | None:
        """The symptom to ask about. None once it is sure enough, or out of questions."""
        return None if self._next == NO_QUESTION else self._interview.questions.names[self._next]

    def answer(self, answer: Answer) -> None:
        if self.question is None:
            raise InputError("No question is open. Read the diagnoses.")
        self._hear({self.question: answer})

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

    def _hear(self, answers: Mapping[str, Answer]) -> None:
        interview, names = self._interview, self._interview.questions.askable_numbers
        for symptom, answer in answers.items():
            if answer not in _RESPONSES:
                raise InputError(f"The answer is '{answer}'. Give yes, no or skip.")
            if symptom not in names:
                raise InputError(
                    f"The model asks no question about '{symptom}'. Name each question as it was "
                    "asked, and list any other symptom with the complaint."
                )
            if interview.replies[0, names[symptom]] != Response.OPEN:
                raise InputError(f"The complaint already states '{symptom}'. Drop its answer.")
        self.answers |= answers
        questions = np.array([names[symptom] for symptom in answers], np.int64)
        replies = np.array([_RESPONSES[answer] for answer in answers.values()], np.int64)
        interview.hear(np.zeros_like(questions), questions, replies)
        self._next = self._choose()

    def _choose(self) -> int:
        if (left := self._limit - len(self.answers)) <= 0:
            return NO_QUESTION
        return int(self._interview.choose(left, yes_or_no=True)[0])
