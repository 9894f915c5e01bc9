"""From a user's file to a saved model's answers, with nothing silently wrong on the way."""

import json
import random
from dataclasses import replace

import polars as pl
import pytest

import spkgdiag
from spkgdiag.common.errors import InputError
from spkgdiag.common.frames import load_frame
from spkgdiag.diagnosis.folder import save_model
from spkgdiag.records.settings import Columns, DatasetSettings
from spkgdiag.records.user_files import read_dataset
from tests.cohorts import CONFIG
from tests.diagnosis.clinic import ABOUT, SMALL, as_dict, build

pytestmark = pytest.mark.xdist_group("diagnosis")

DISEASES = {
    "Flu": ["fever", "cough", "chills", "increased appetite"],
    "Crisis": ["hypertension", "headache", "nosebleed", "dizziness"],
    "Diabetes": ["hyperglycemia", "weight loss", "thirst", "fatigue"],
}
PAPER = replace(CONFIG.recipes.paper, width=8, epochs=1)
DENIALS = [
    "no fever", "No_Fever", "fever: no", "fever = 0", "negative for fever", "fever (-)",
    "(-) fever", "fever -ve", "denies fever", "nil fever", "without fever", "fever absent",
]  # fmt: skip
VISITS = ["fever", "cough", "chills", "nausea", "headache", "rash", "vomiting", "thirst"]


def visits(count=90):
    rng = random.Random(0)
    for number in range(count):
        disease = list(DISEASES)[number % 3]
        yield disease, rng.sample(DISEASES[disease], 2)


def trained(folder, rows, recipe=SMALL, **settings):
    pl.DataFrame(rows).write_csv(folder / "visits.csv")
    settings = DatasetSettings(folder / "visits.csv", **settings)
    model = build(read_dataset(settings).records, recipe, [0], Columns.of(settings))
    save_model(folder / "model", model, ABOUT)
    return spkgdiag.load(folder / "model")


def stored(folder):
    tokens = json.loads((folder / "model/classifier.json").read_text())["tokens"]["tokens"]
    reader = json.loads((folder / "model/model.json").read_text())["reader"]
    patients = load_frame(folder / "model/patients.parquet").write_json()
    return json.dumps([tokens, reader, patients], ensure_ascii=False).lower()


@pytest.fixture(scope="module")
def listed_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("listed")


@pytest.fixture(scope="module")
def listed_rows():
    rows = [
        {"label": disease, "symptoms": ", ".join(own), "Sex": "FM"[n % 2]}
        for n, (disease, own) in enumerate(visits())
    ]
    for row, denial in zip(rows[1::3], DENIALS, strict=False):
        row["symptoms"] += f", {denial}"
    for row in rows[:4]:
        row["symptoms"] += ", lesion after trip to zanzibar"
    for row in rows[10:20]:
        row["symptoms"] += ", seen with wife jane roe, ring 555-0142"
    rows[30]["symptoms"] += ", hiccups"
    return rows


@pytest.fixture(scope="module")
def listed(listed_folder, listed_rows):
    return trained(listed_folder, listed_rows, extras=("sex",))


@pytest.fixture(scope="module")
def worded(tmp_path_factory):
    rows = [{"label": d, "text": f"I have {a} and {b}."} for d, (a, b) in visits()]
    rows += [
        {"label": "Crisis", "text": f"I don't have a fever. Sudden vertiginous spell {n}"}
        for n in range(20)
    ]
    return trained(tmp_path_factory.mktemp("worded"), rows)


def said(prediction):
    return [(found.read_as, found.status) for found in prediction.findings]


def test_a_denial_is_one_in_training(listed):
    findings = (
        listed.classifier.patients.table.filter(label="Crisis")["findings"]
        .explode()
        .struct.unnest()
    )
    about_fever = findings.filter(pl.col("symptom").str.contains("(?i)fever"))
    assert set(about_fever.select("symptom", "status").rows()) == {("fever", "absent")}


@pytest.mark.parametrize("denial", DENIALS)
def test_a_denial_is_one_typed_or_in_a_file(listed, tmp_path, denial):
    (tmp_path / "new.csv").write_text(f'symptoms\n"{denial}, cough"\n')
    for prediction in (
        listed.predict(symptoms=f"{denial}, cough"),
        *listed.predict_file(tmp_path / "new.csv"),
    ):
        assert said(prediction) == [("fever", "absent"), ("cough", "present")]


def test_a_file_s_text_and_symptoms_both_count_as_they_do_typed(listed, tmp_path):
    (tmp_path / "new.csv").write_text("text,symptoms\nI cough,thirst\nI cough,none\nI cough,\n")
    both, *alone = listed.predict_file(tmp_path / "new.csv")
    assert said(both) == [("cough", "present"), ("thirst", "present")]
    assert list(map(said, alone)) == [[("cough", "present")]] * 2
    typed = listed.predict("I cough", symptoms="thirst")
    assert as_dict(both.diagnoses) == pytest.approx(as_dict(typed.diagnoses), abs=1e-5)


def test_an_html_escape_hides_no_denial(listed):
    for text in ("I don&#39;t have a fever", "I donâ€™t have a fever"):
        assert said(listed.predict(text)) == [("fever", "absent")]


@pytest.mark.parametrize("recipe", [SMALL, PAPER], ids=["tuned", "paper"])
def test_a_wording_never_counts_as_one_that_is_only_near(listed_rows, tmp_path, recipe):
    model = trained(tmp_path, listed_rows, recipe)
    alone = as_dict(model.predict(symptoms="cough").diagnoses)
    for wording in ("hypotension", "hypoglycemia", "weight gain", "decreased appetite"):
        assert model.predict(symptoms=wording).declined
        beside = model.predict(symptoms=["cough", wording])
        assert as_dict(beside.diagnoses) == pytest.approx(alone, abs=1e-6)
    (found,) = model.predict(symptoms="hypotension").findings
    assert (found.read_as, found.did_you_mean) == (None, "hypertension")


@pytest.mark.parametrize(
    "text",
    [
        "I don't have a fever",
        "No fever, cough or vertiginous spell.",
        "Doctor: Any sudden fever?\nPatient: No.",
        "Doctor: Do you have a cough?",
        "I have hypotension",
        "I have lost my keys",
    ],
)
def test_there_is_no_diagnosis_without_evidence(worded, text):
    prediction = worded.predict(text)
    assert prediction.declined
    assert not prediction.diagnoses + prediction.conformal_set


def test_the_patient_s_words_are_evidence(worded):
    prediction = worded.predict("It was vertiginous")
    assert not any(found.read_as for found in prediction.findings)
    assert prediction.diagnoses[0].disease == "Crisis"


def test_a_rare_or_personal_remark_is_never_stored_shown_or_asked(listed, listed_folder):
    for secret in ("zanzibar", "jane", "0142"):
        assert secret not in stored(listed_folder)
    assert "hiccups" in stored(listed_folder)
    (found,) = listed.predict(symptoms="lesion after trip to zanzibar").findings
    assert (found.read_as, found.did_you_mean) == (None, None)


@pytest.mark.parametrize(
    ("template", "secrets"),
    [
        ("Ilse Quarmby, 1407 Wych Street, is back with {}.", ["ilse", "quarmby", "wych", "1407"]),
        ("My name is Ilse Quarmby and I have {}. My number is 020 7946 0018.", ["quarmby", "7946"]),
        ("Quarmby reports {} today.", ["quarmby"]),
        ("this is jane quarmby again with {}", ["jane", "quarmby"]),
        ("seen by Dr Quarmby for {}; write to ilse@wych.org", ["quarmby", "ilse", "wych"]),
        ("我叫王翠芬，住在梧桐路12号，{}", ["翠", "芬", "梧", "桐"]),
        ("ILSE QUARMBY IS BACK WITH {}", ["ilse", "quarmby"]),
        ("王翠芬又来了，{}", ["翠", "芬"]),
        ("黄翠芬，女，{}", ["翠", "芬"]),
        ("Tôi là Đặng Thuỳ Quyên, tôi bị {}", ["đặng", "quyên"]),
    ],
)
def test_one_person_s_name_and_address_are_not_learnt(tmp_path, template, secrets):
    rows = [{"label": d, "text": f"I have {a} and {b} today."} for d, (a, b) in visits(45)]
    rows += [{"label": "HIV", "text": template.format(symptom)} for symptom in VISITS]
    model = trained(tmp_path, rows, replace(SMALL, epochs=1))
    assert not [secret for secret in secrets if secret in stored(tmp_path)]
    assert model.predict(" ".join(secrets)).declined


def test_a_name_address_or_number_moves_no_prediction(worded):
    plain = as_dict(worded.predict("I have a cough.").diagnoses)
    for more in ("Ilse Thurston, 14 Sudden Street", "My name is Ilse. My number is 555-0142."):
        prediction = worded.predict(f"I have a cough. {more}")
        assert as_dict(prediction.diagnoses) == pytest.approx(plain, abs=1e-6)


def test_an_extra_input_s_unknown_name_is_an_error_and_its_unknown_value_a_line(listed):
    with pytest.raises(InputError, match=r"no extra input 'sexx'\. Did you mean 'sex'"):
        listed.predict(symptoms="cough", extras={"sexx": "f"})
    assert not listed.predict(symptoms="cough", extras={"SEX": "F"}).notes
    assert listed.predict(symptoms="cough", extras={"sex": "female"}).notes == [
        "'female' is left out, as the model knows sex only as: f, m."
    ]


def test_a_mined_phrase_counts_but_is_never_shown_or_asked(tmp_path):
    rows = [{"label": d, "text": f"{a} with silvery dusting"} for d, (a, _) in visits(30)]
    rows += [{"label": "Gout", "text": "left zorb glimmering"}] * 12
    model = trained(tmp_path, [row | {"ward": n} for n, row in enumerate(rows)])
    mined = set(model.preprocessor.phrases)
    assert "zorb glimmering" in mined & set(model.classifier.tokens.symptoms)
    prediction = model.predict("zorb glimmering and a cough")
    assert [found.symptom for found in prediction.findings] == ["cough"]
    assert prediction.diagnoses[0].disease == "Gout"
    named = [reason.symptom for reason in prediction.reasons_for + prediction.reasons_against]
    named += [name for patient in prediction.similar_patients for name in patient.shared_symptoms]
    consultation = model.ask()
    while consultation.question:
        consultation.answer("skip")
    assert consultation.answers
    assert not mined & {*named, *consultation.answers}


def test_a_finding_has_its_cue_and_its_code(worded):
    found = worded.predict("A cough but never a fever").findings
    assert [(one.cue, one.code) for one in found] == [(None, "HP:0012735"), ("never", "HP:0001945")]
