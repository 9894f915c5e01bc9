"""What the API takes and gives, beside the model's own `Patient`, `Prediction` and `Reading`."""

from typing import Annotated

from msgspec import Meta, Struct

from spkgdiag.diagnosis.answers import Answer, Diagnosis, ExtraInput, Finding
from spkgdiag.diagnosis.patient import Patient


class NoOptions(Struct, forbid_unknown_fields=True):
    pass


class PredictOptions(NoOptions):
    top: Annotated[int, Meta(ge=1, le=10**6, description="Only so many diagnoses.")] | None = None
    reasons: Annotated[bool, Meta(description="Weigh each input, which takes longer.")] = True


class Text(Struct, forbid_unknown_fields=True):
    """A complaint, note or dialogue."""

    text: str


class Interviewee(Patient):
    """A patient, with the answer to each question that was asked so far."""

    answers: dict[str, Answer] = {}  # noqa: RUF012  Each struct gets its own.
    max_questions: Annotated[int, Meta(ge=0, le=1000)] = 20


class Interview(Struct):
    """The symptom to ask about next, which is null at the end, and the diagnoses so far."""

    question: str | None
    diagnoses: list[Diagnosis]
    declined: str | None
    unfamiliar: bool
    findings: list[Finding]
    notes: list[str]


class ModelDescription(Struct):
    """What the model knows, and its card in Markdown."""

    name: str
    diseases: list[str]
    symptoms: list[str]
    extras: list[ExtraInput]
    sends_text: bool
    """Whether a text goes to the chat model that the config names."""
    card: str


class Health(Struct):
    status: str


class Refusal(Struct):
    """What was wrong, and what to do."""

    error: str
