"""The model's answers, for a person at a terminal."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from spkgdiag.common.terminal import printable

if TYPE_CHECKING:
    from spkgdiag.diagnosis.answers import Diagnosis, Finding, Prediction, Reason

SHOWN, SHOWN_IN_SET = 5, 10
UNFAMILIAR = (
    "Unfamiliar: this patient is unlike those in training, and may have a disease that the model "
    "does not know. Do not trust the probabilities below."
)
DISCLAIMER = "Research software, not a medical device."


def show(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def prediction_lines(prediction: "Prediction") -> Iterator[str]:
    if prediction.unfamiliar and not prediction.declined:
        yield UNFAMILIAR
    yield from finding_lines(prediction.findings)
    yield from prediction.notes
    if prediction.declined:
        yield f"No diagnosis. {prediction.declined}"
        return
    yield from diagnosis_lines(prediction.diagnoses)
    if held := prediction.conformal_set:
        more = f" and {len(held) - SHOWN_IN_SET} more" * (len(held) > SHOWN_IN_SET)
        yield f"{prediction.coverage:.0%} set: {_separator(held).join(held[:SHOWN_IN_SET])}{more}"
    likeliest = prediction.diagnoses[0]
    yield from _reason_lines(f"For {likeliest.disease}:", prediction.reasons_for)
    stated = percent(likeliest.probability)
    against = [r for r in prediction.reasons_against if percent(r.probability_without) != stated]
    yield from _reason_lines("Against:", against)
    if prediction.similar_patients:
        yield "Similar past patients:"
    for patient in prediction.similar_patients[:SHOWN]:
        shared = _separator(patient.shared_symptoms).join(patient.shared_symptoms)
        yield f"  {patient.disease}, sharing {shared or 'some wording'}"


def finding_lines(findings: Sequence["Finding"]) -> Iterator[str]:
    if known := [_stated(found.read_as, found.status) for found in findings if found.read_as]:
        yield f"Understood: {_separator(known).join(dict.fromkeys(known))}"
    for found in findings:
        if not found.read_as:
            hint = f" Did you mean '{found.did_you_mean}'?" if found.did_you_mean else ""
            yield f"'{found.symptom}' is not known to the model, and is left out.{hint}"


def diagnosis_lines(diagnoses: Sequence["Diagnosis"]) -> Iterator[str]:
    if diagnoses[0].among is None:
        yield "Diagnoses:"
        yield from (f"  {percent(d.probability):>6}  {d.disease}" for d in diagnoses[:SHOWN])
        return
    yield "Diagnoses, as the main one and as any of them:"
    beside = sorted(diagnoses, key=lambda d: -(d.among or 0))[:SHOWN]
    for each in {d.disease: d for d in (*diagnoses[:SHOWN], *beside)}.values():
        yield f"  {percent(each.probability):>6}  {percent(each.among or 0):>6}  {each.disease}"


def _separator(names: Sequence[str]) -> str:
    return "; " if any("," in name for name in names) else ", "


def percent(probability: float) -> str:
    return ">99.9%" if probability > 0.999 else f"{probability:.1%}"


def _reason_lines(heading: str, reasons: Sequence["Reason"]) -> Iterator[str]:
    if reasons:
        yield heading
    for reason in reasons[:SHOWN]:
        without = percent(reason.probability_without)
        yield f"  {_stated(reason.symptom, reason.status)} ({without} without it)"


def _stated(symptom: str, status: str) -> str:
    return {"absent": f"no {symptom}", "uncertain": f"perhaps {symptom}"}.get(status, symptom)
