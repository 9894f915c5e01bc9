"""What is kept around a verdict. The cases in `verdicts.jsonl` are invented and model-labelled."""

from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from samples import read_lines
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.records.schema import record_table
from tests.extraction.reading import as_trained, brief

HISTORY = "Patient: I have a cough.\nDoctor: Any fever?\nPatient: No."
QUESTIONS = "\nDoctor: Do you smoke?\nPatient: A pipe." * 3


def test_reported_symptoms_stay_and_the_verdict_goes():
    for case in read_lines(Path(__file__).with_name("verdicts.jsonl")):
        read = as_trained(case["text"])
        assert set(case["keep"]) <= set(brief(read["findings"]).split(", ")), case
        assert not [word for word in case["gone"] if word in read["text"].lower()], case


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Doctor: I think it's good that you came. Anything else?\n"
            "Patient: Crushing chest pain, and I fainted.",
            "chest pain, fainting",
        ),
        ("Doctor: It sounds like you're having chest pain.", "chest pain"),
        ("3 days of cough. Started on amoxicillin by GP. Now has vomiting.", "cough, vomiting"),
        ("Patient: My impression is that I have a rash.\nDoctor: Any fever?", "rash, ?fever"),
        ("Started on amoxicillin for fever.\nHPI: cough.", "cough"),
        ("HPI: cough.\nPlan: paracetamol for fever. She also reports a rash.", "cough, rash"),
        (f"{HISTORY}\nDoctor: I can hear some wheezing.", "cough, -fever, wheezing"),
        (f"{HISTORY}\nDoctor: Diaper rash, I'd say.\nPatient: So it is rash.", "cough, -fever"),
        (f"{HISTORY}\nDoctor: You might be having chronic back pain.", "cough, -fever"),
        (
            f"{HISTORY}\nDoctor: It's zorbosis. Come back if you get a rash.\n"
            "Patient: A rash, OK. I have no appetite, but no headache.\n"
            "Doctor: Any dizziness?\nPatient: Not really.",
            "cough, -fever, loss of appetite, -headache, -dizziness",
        ),
        ("患者：咳嗽\n医生：考虑肺炎。有没有呕吐？\n患者：有", "咳嗽, 呕吐"),
    ],
)
def test_findings_around_a_verdict(text, expected):
    assert brief(as_trained(text)["findings"]) == expected


def test_the_history_goes_on_after_a_passing_remark_but_its_echo_does_not():
    remark = "\nDoctor: It could be zorbo.\nPatient: Oh dear."
    echo = "\nDoctor: Do you drive?\nPatient: Not with zorbo."
    assert as_trained(HISTORY + remark + QUESTIONS + echo)["text"] == HISTORY + QUESTIONS


def test_speakers_the_wrong_way_round_hide_no_plan():
    plan = "\nPatient: My assessment and plan is zorbex for the nausea.\nDoctor: Thank you."
    assert as_trained(HISTORY + plan)["text"] == HISTORY


@seed(0)
@settings(deadline=None)
@given(
    st.from_regex(r"[bdgkz][aou][bdgkz]{3}[aou]", fullmatch=True),
    st.sampled_from(["You might be having {}.", "This could probably be {}.", "{}, alas."]),
    st.sampled_from(["Is {} bad?", "With {} I have a rash.", "My knee after {} hurts."]),
)
def test_no_name_of_a_disease_outlasts_its_verdict(disease, verdict, reply):
    read = as_trained(f"{HISTORY}\nDoctor: {verdict}\nPatient: {reply}".replace("{}", disease))
    assert read["text"].startswith(HISTORY)
    assert disease not in read["text"]
    assert len(read["findings"]) == 2 + ("?" not in reply)


@pytest.mark.parametrize("complaint", ["epigastric pain", "zorb trouble"])
def test_a_complaint_stays_though_a_class_has_its_name(complaint, tmp_path):
    rows = [("Gastritis", complaint)] * 9 + [(complaint.capitalize(), complaint), ("Flu", "flu")]
    records = record_table({"label": label, "text": text, "training": True} for label, text in rows)
    read = Preprocessor.fit(records, ExtractionSettings("auto", None)).transform(records, tmp_path)
    assert read["text"].to_list() == [complaint] * 10 + [""]


PIECES = (
    "Doctor: |Patient: |Ann: |[doctor] |\n|\n|- |Plan: |PMH: |Dx: |Denies:|,|.|?|;|(-)|+|no|or|and|"
    "if|any|none|my mother|fever|n/v|afebrile|chest|pain|gone|it may be|flu|n't|<br>|没有|发烧|sốt"
)


@seed(0)
@settings(deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=25).map(" ".join))
def test_any_text_gives_findings_with_a_quote_and_a_cue(text):
    for found in as_trained(text)["findings"]:
        assert found["quote"]
        assert bool(found["cue"]) == (found["status"] != "present")
