"""What the model answers. `predict --json` prints these as they are.

A file makes them by the million, which structs do several times faster than dataclasses.
"""

from typing import Literal

from msgspec import Struct, field

from spkgdiag.records.schema import Source, Status

Answer = Literal["yes", "no", "skip"]
ReasonKind = Literal["finding", "extra", "history"]


class Diagnosis(Struct, gc=False, omit_defaults=True):
    disease: str
    probability: float
    """That it is the main diagnosis."""
    among: float | None = None
    """That it is one of the visit's diagnoses. None if each training visit had just one."""


class Finding(Struct, gc=False):
    symptom: str
    status: Status
    source: Source
    quote: str | None
    read_as: str | None
    """The training symptom that it counts as; None where it wasn't recognised."""
    did_you_mean: str | None
    """For one that wasn't, a training symptom that is spelt much like it. It counts for nothing."""
    cue: str | None = None
    """The words that deny it or leave it in doubt."""
    code: str | None = None
    """Its code in the Human Phenotype Ontology."""


class Reason(Struct, gc=False):
    symptom: str
    """Or, for another `kind`, such as "pulse = 171" or "earlier diagnosis = Asthma"."""
    status: Status
    probability_without: float
    """Of the likeliest disease, were this left out."""
    kind: ReasonKind = "finding"


class SimilarPatient(Struct, gc=False):
    disease: str
    shared_symptoms: list[str]


class Prediction(Struct, gc=False):
    """All that a model says of one patient.

    >>> (answer,) = Diagnoser(seeds=[0]).fit(texts, labels).explain(["Heartburn and vomiting"])
    >>> answer.conformal_set, answer.similar_patients[0].shared_symptoms
    (['Gastritis'], ['heartburn', 'vomiting'])
    """

    id: str | None
    findings: list[Finding]
    diagnoses: list[Diagnosis]
    """Every disease, the likeliest first. Empty where the model declines."""
    conformal_set: list[str]
    """Empty for an `unfamiliar` patient."""
    reasons_for: list[Reason]
    """The inputs that raise the likeliest disease's probability, the strongest first."""
    reasons_against: list[Reason]
    similar_patients: list[SimilarPatient]
    """The patient's neighbours in the graph, the most similar first."""
    declined: str | None = None
    """Why there is no diagnosis."""
    notes: list[str] = field(default_factory=list)
    """A line for each extra input that was left out, or was beyond training's range."""
    unfamiliar: bool = False
    """The patient is unlike those in training, and may have a disease that the model lacks."""
    coverage: float = 0.9
    """How often a patient gets a conformal set that holds their main diagnosis."""


class Piece(Struct, gc=False):
    """A run of a text."""

    text: str
    cut: bool
    """It is withheld as the verdict. Only a symptom that is reported there counts."""
    symptoms: list[str]
    """The findings that these words state, the one with the fewest words first."""


class Reading(Struct, gc=False):
    """A text as the model read it. Its pieces join into that text, without any markup."""

    pieces: list[Piece]
    findings: list[Finding]


class NumberRange(Struct, gc=False):
    """What a numeric input ran between in training."""

    least: float
    most: float
    unit: str


class ExtraInput(Struct, gc=False):
    """An input beside the findings. It has a range if it is a number, and any named values."""

    name: str
    values: list[str]
    range: NumberRange | None


def ranked(classes: list[str], order: list[int], *chances: list[float]) -> list[Diagnosis]:
    """The `chances` are in the `order` of the classes' numbers."""
    return list(map(Diagnosis, map(classes.__getitem__, order), *chances))
