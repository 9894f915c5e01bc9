"""Patients as a person gives them: several at once, corrected, marked, and part-way interviewed."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import spkgdiag
from spkgdiag.common.errors import InputError
from spkgdiag.diagnosis.patient import Patient
from spkgdiag.nn.ensemble import FEW_CENTRES
from tests.diagnosis.clinic import as_dict

pytestmark = pytest.mark.xdist_group("diagnosis")


@pytest.fixture(scope="module")
def worded():
    """It reads the patient's words too."""
    model = spkgdiag.load(Path(__file__).with_name("stored") / "format_3")
    assert model.classifier.tokens.reads_wording
    return model


def shown(reading):
    """[A mark] and {what is cut}."""
    brackets = ("[]" if p.symptoms else "{}" if p.cut else ("", "") for p in reading.pieces)
    return "".join(f"{a}{p.text}{b}" for p, (a, b) in zip(reading.pieces, brackets, strict=True))


@pytest.mark.parametrize(
    "expected",
    [
        "I had no cough last week. Now I have a [cough]. My mother has a cough too.",
        "After a crash, [chest pain] and no [rash].",
        "Doctor: Any [fever]?\nPatient: No.\n{Doctor: It is flu. Call if you get a fever.}",
        "Patient: A [cough].\n{Doctor: It is flu.\nPatient: I also have a }[headache]{.}",
        "😀 Tôi bị [ho] và [đau đầu], không [sốt].",
        "我[咳嗽]，没有[发烧]。{医生：考虑是支气管炎。}",
        "",
    ],
)
def test_a_text_is_marked_where_its_findings_and_its_verdict_stand(worded, expected):
    assert shown(worded.reading(expected.translate(dict.fromkeys(map(ord, "[]{}"))))) == expected


LINES = [
    *("Patient: I have a cough.", "Patient: No.", "Patient: My head hurts, no fever."),
    *("Doctor: Any chills?", "Doctor: It is gastritis.", "Doctor: Come back if you vomit."),
]


@given(st.lists(st.sampled_from(LINES), max_size=7).map("\n".join))
def test_a_reading_is_the_whole_text_and_agrees_with_the_prediction(worded, text):
    reading = worded.reading(text)
    assert "".join(piece.text for piece in reading.pieces) == text
    assert reading.findings == worded.predict(text, reasons=False).findings
    marked = {symptom for piece in reading.pieces for symptom in piece.symptoms}
    assert marked == {found.symptom for found in reading.findings}
    assert not any("gastritis" in piece.text for piece in reading.pieces if not piece.cut)


def test_a_removed_finding_takes_its_words_along(worded):
    removed = worded.predict("Cough, Fever, Chills", corrections={"Fever": None})
    assert removed == worded.predict("Cough, Chills")
    assert worded.predict("I have a cough", corrections={"Cough": None}).declined


def test_a_flipped_finding_keeps_its_place_and_loses_its_words(worded):
    flipped = worded.predict("Cough, Fever, Chills", corrections={"Fever": "absent"})
    stated = [(found.symptom, found.status) for found in flipped.findings]
    assert stated == [("Cough", "present"), ("Fever", "absent"), ("Chills", "present")]
    assert flipped.diagnoses == worded.predict("Cough, Chills", symptoms="no fever").diagnoses
    assert worded.predict("Fever", corrections={"Fever": "present"}) == worded.predict("Fever")


def test_several_patients_get_what_each_would_alone(ward):
    patients = [
        Patient("Dizziness", extras={"pulse": 141.5, "Sex": " F"}),
        Patient(symptoms="rash, no fever", extras={"pulse": None}),
        Patient("A cough and a fever", ["thirst"], corrections={"fever": None}),
        Patient(),
    ]
    for patient, together in zip(patients, ward.predict_patients(patients), strict=True):
        (alone,) = ward.predict_patients([patient])
        assert as_dict(together.diagnoses) == pytest.approx(as_dict(alone.diagnoses), abs=1e-6)
        assert (together.findings, together.declined) == (alone.findings, alone.declined)


@pytest.mark.parametrize(
    ("patient", "message"),
    [
        (Patient("A cough", corrections={"rash": None}), "The text has no finding 'rash'"),
        (Patient("A cough", corrections={"cough": "no"}), "The status is 'no'"),
        (Patient("A cough", extras={"puls": 80}), "The model has no extra input 'puls'"),
        (Patient(symptoms="a " * 60_000), "The list of symptoms has 120,000 characters"),
        (Patient("a" * 1_000_001), "The patient has 1,000,001 characters"),
    ],
)
def test_an_error_says_which_patient(ward, patient, message):
    with pytest.raises(InputError, match=f"^Patient 2: {message}"):
        ward.predict_patients([Patient("A rash"), patient])


@given(st.lists(st.sampled_from(["yes", "no", "skip"]), max_size=5))
def test_an_interview_resumes_from_its_answers_alone(model, words):
    live = model.ask(symptoms="nausea", max_questions=4)
    for word in words:
        if live.question:
            live.answer(word)
    resumed = model.ask(symptoms="nausea", answers=live.answers, max_questions=4)
    assert (resumed.question, resumed.diagnoses) == (live.question, live.diagnoses)


@pytest.mark.parametrize(
    ("answers", "message"),
    [({"Nausea": "no"}, "already states 'Nausea'"), ({"gout": "no"}, "no question about 'gout'")],
)
def test_an_answer_to_no_open_question_is_refused(model, answers, message):
    with pytest.raises(InputError, match=message):
        model.ask(symptoms="nausea", answers=answers)


@pytest.mark.parametrize("few", [1, 30])
def test_the_seeds_side_by_side_say_what_they_say_apart(model, records, few):
    many = records[: FEW_CENTRES + 1]
    assert model.probabilities(many[:few]) == pytest.approx(
        model.probabilities(many)[:few], abs=1e-6
    )
