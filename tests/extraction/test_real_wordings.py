"""Wordings as notes and transcripts have them. Those in `wordings.jsonl` are invented and
model-labelled."""

import textwrap
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from real_text import cut, extraction
from samples import SHARED, read_lines, status_of
from tests.extraction.reading import brief, findings_of

CASES = read_lines(Path(__file__).with_name("wordings.jsonl"))
needs_samples = pytest.mark.skipif(not (SHARED / "samples").is_dir(), reason="no samples")


@pytest.mark.parametrize("kind", sorted({case["kind"] for case in CASES}))
def test_each_kind_of_wording(kind):
    cases = [case for case in CASES if case["kind"] == kind]
    found = findings_of(*(case["text"] for case in cases))
    read = [status_of(case["symptom"], own) for case, own in zip(cases, found, strict=True)]
    assert [c for c, status in zip(cases, read, strict=True) if status != c["expected"]] == []
    assert all(bool(f["cue"]) == (f["status"] != "present") for own in found for f in own)


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("He DENIES gout, asthma or fever.", "DENIES"),
        ("i do n't have a fever", "do n't have"),
        ("ROS: (-) fever", "(-)"),
        ("Fever was not reported.", "was not reported"),
        ("He is afebrile.", "afebrile"),
        ("Doctor: Any fever?\nPatient: Not really.", "Not really"),
        ("Doctor: No fever?\nPatient: Right.", "No"),
        ("Doctor: Fever?", "?"),
        ("Come back if you get a fever.", "if"),
        ("HPI: unwell.\nPlan: paracetamol for fever", "Plan"),
        ("?fever", "?"),
    ],
)
def test_the_cue_is_the_text_s_own_words(text, cue):
    (found,) = findings_of(text)
    assert [one["cue"] for one in found if one["symptom"] == "fever"] == [cue]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No fever\ncough for 3 days", "-fever, cough"),
        ("Symptoms:\n- no fever\n- cough", "-fever, cough"),
        ("Fever: No Cough: Yes", "-fever, cough"),
        ("+cough -fever", "cough, -fever"),
        ("[x] Cough [ ] Fever", "cough, -fever"),
        ("Swab negative with fever.", "fever"),
        ("Denies n/v/d. Afebrile with cough.", "-nausea, -vomiting, -diarrhoea, -fever, cough"),
        ("HA since noon, ha ha", "headache"),
        ("ha ha", ""),
        ("Family history:\nMother: seizures\nFather: tremor\n\nCough.", "cough"),
        ("PMH: asthma. Now has a cough.", "cough"),
        ("PMH: asthma. Three days of cough.", "cough"),
        ("- allergies\n- cough", "cough"),
        ("Follow up - cough", "cough"),
        ("Physician: Lee\nHPI: Denies any fever.", "-fever"),
        ("Surgeon: Lee\nThe wound is usually sore.", "wound"),
        ("Positive: cough?\nNegative: fever", "?cough, -fever"),
        ("Any cough is dry.\nS1 S2 normal\nS3 absent\nVoice a bit hoarse", "cough, hoarseness"),
        ("Non-cardiac chest pain.", "chest pain"),
        ("She denies being dizzy or having any chest pain.", "-dizziness, -chest pain"),
        ("Skin is warm and dry.", ""),
        ("Call us for a temperature over 101, or if he has a rash.", "?fever, ?rash"),
        ("Seizures in the past. A cough in the past 3 days.", "cough"),
        ("He has not experienced fever, chills, cough.", "-fever, -chills, -cough"),
        ("D: Is it itchy?\nP: It is.", "itching"),
        ("38.5 --> 39.2 overnight\nCough", "cough"),
        ("Mother denies fever.", "-fever"),
        ("No change in vision. No change in her cough.", "-visual disturbances, cough"),
        ("Swollen ankles and painful knees.", "leg swelling, knee pain"),
        (
            "Doctor: Changes in vision, hearing?\nPatient: No.",
            "-visual disturbances, -hearing loss",
        ),
        ("P: My knee hurts.\nD: And this side of the knee?\nP: That doesn't hurt.", "knee pain"),
        ("Any fever? No. Any cough? Yes.", "-fever, cough"),
        ("<ul><li>No fever</li><li>Cough</li></ul><style>.rash{}</style>", "-fever, cough"),
        ("<b>" * 500 + "Temp <38, cough", "cough"),
        ("Name: Lee\nOnset: Monday?\nSeverity: 5\nNotes: cough", "cough"),
        ("Bo Li: I cough. Is it bad?\nAl Ng: Do you have a fever?\nBo Li: No.", "cough, -fever"),
        ("[doctor] any fever ? [patient] no .", "-fever"),
        ("Marked splenomegaly, and odd behaviour when ordering.", "splenomegaly"),
        ("Pneumonia, asthma, dementia and migraine.", ""),
        ("还有关节疼痛", "关节疼痛"),
    ],
)
def test_layout_speakers_and_terms(text, expected):
    assert brief(*findings_of(text)) == expected


SYMPTOMS = ["fever", "chest pain", "rash", "dizziness", "shortness of breath"]
UNKNOWN = ["zorp", "tobacco use", "recent foreign travel", "S3"]


@seed(0)
@settings(deadline=None)
@given(
    st.sampled_from(["No", "Denies", "He has not had any", "Nil", "Come back if you get"]),
    st.lists(st.sampled_from(SYMPTOMS + UNKNOWN), min_size=2, max_size=7, unique=True),
    st.sampled_from([" or ", ", or "]),
)
def test_a_denial_or_a_condition_covers_its_whole_list(cue, items, last):
    (found,) = findings_of(f"{cue} {', '.join(items[:-1])}{last}{items[-1]}. She has a cough.")
    status = "uncertain" if "if" in cue else "absent"
    expected = {item: status for item in items if item in SYMPTOMS} | {"cough": "present"}
    assert {one["symptom"]: one["status"] for one in found} == expected


@seed(0)
@settings(deadline=None)
@given(st.integers(30, 80))
def test_wrapping_a_paragraph_changes_nothing(width):
    text = (
        "She has had shortness of breath for a week and denies any chest pain, nausea or "
        "vomiting. There is no rash on her arms or back, but she reports a sore throat."
    )
    whole, wrapped = findings_of(text, textwrap.fill(text, width))
    assert brief(wrapped) == brief(whole)


@needs_samples
def test_the_samples_keep_their_scores():
    scores = dict([*extraction(SHARED), *cut(SHARED)])
    assert scores["wordings.jsonl, all of it"] == "64 of 64"
    assert float(scores["psytar"].split()[-1]) >= 0.78
    assert float(scores["vimedner"].split()[-1]) >= 0.73
    assert float(scores["KTAS complaints with a finding"][:-1]) >= 91
    assert float(scores["interviews: present symptoms kept"][:-1]) >= 97
    assert all(score.startswith("0 of") for name, score in scores.items() if " that " in name)
