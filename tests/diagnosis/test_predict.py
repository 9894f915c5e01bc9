from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from spkgdiag.common.arrays import log_softmax
from spkgdiag.common.errors import InputError
from spkgdiag.diagnosis import model as model_module
from spkgdiag.diagnosis.calibration import Calibration
from spkgdiag.records.schema import finding, record_table
from tests.cohorts import CONFIG, fit_predict
from tests.diagnosis.clinic import SMALL, as_dict, build, held_out, patients

pytestmark = pytest.mark.xdist_group("diagnosis")


@pytest.mark.parametrize("layers", [1, 2])
def test_it_gives_the_workflow_s_probabilities_even_with_unseen_symptoms(layers):
    strange = [
        {"training": False, "findings": [finding("Cough"), finding(f"odd {n}")]} for n in range(20)
    ]
    records = pl.concat([patients(80), record_table(strange)])
    recipe = replace(SMALL, layers=layers, epochs=1)
    model = build(records, recipe, seeds=[0])
    read = model.preprocessor.transform(records, None)
    expected = fit_predict("tuned", read, recipe)[1].scores.mean(axis=0)
    np.testing.assert_allclose(model.probabilities(held_out(records)), expected, atol=1e-5)


def test_a_patient_alone_gets_what_they_get_in_a_file(model, records, tmp_path, monkeypatch):
    monkeypatch.setattr(model_module, "INPUTS_PER_BLOCK", 30)
    lists = [[f["symptom"] for f in own] for own in held_out(records)["findings"][:50]]
    rows = [f'{number:03},"{"; ".join(own).upper()}"' for number, own in enumerate(lists)]
    (tmp_path / "new.csv").write_text("\n".join(["id,symptoms", *rows]))
    together = list(model.predict_file(tmp_path / "new.csv"))
    assert [each.id for each in together[:2]] == ["000", "001"]
    for own, among in zip(lists, together, strict=True):
        alone = model.predict(symptoms=own)
        assert as_dict(alone.diagnoses) == pytest.approx(as_dict(among.diagnoses), abs=1e-5)
        assert alone.similar_patients == among.similar_patients


@pytest.mark.parametrize(
    "given",
    [
        {"text": "I have a high temperature and keep coughing, but no headache."},
        {"text": "Patient: Cough, fever.\nDoctor: Any headache?\nPatient: No.\nDoctor: It is flu."},
        {"text": "I have a cough", "symptoms": "fever; no headache"},
        {"symptoms": "COUGH, pyrexia,no headache"},
        {"symptoms": {"cough": "present", "Fever": "present", "headache": "absent"}},
    ],
)
def test_every_form_of_input_is_understood(model, given):
    prediction = model.predict(**given)
    understood = {(f.read_as, f.status) for f in prediction.findings}
    assert understood == {("Cough", "present"), ("Fever", "present"), ("Headache", "absent")}
    assert prediction.diagnoses[0].disease == prediction.conformal_set[0] == "Flu"
    assert sum(as_dict(prediction.diagnoses).values()) == pytest.approx(1)


def test_a_symptom_s_own_name_is_no_denial(model):
    (found,) = model.predict(symptoms="no appetite").findings
    assert (found.read_as, found.status) == ("No appetite", "present")


def test_a_reason_is_what_the_model_says_without_that_finding(model):
    symptoms = {"Cough", "Fever", "Chills", "Vomiting"}
    prediction = model.predict(symptoms=sorted(symptoms))
    assert {reason.symptom for reason in prediction.reasons_for} == symptoms - {"Vomiting"}
    assert [reason.symptom for reason in prediction.reasons_against] == ["Vomiting"]
    for reason in prediction.reasons_for + prediction.reasons_against:
        again = model.predict(symptoms=sorted(symptoms - {reason.symptom}))
        assert as_dict(again.diagnoses)["Flu"] == pytest.approx(
            reason.probability_without, abs=1e-5
        )


def test_a_finding_s_words_are_removed_with_it():
    model = build(patients(300, worded=True), seeds=[0])
    prediction = model.predict("chills\ncough")
    reasons = prediction.reasons_for + prediction.reasons_against
    left = {"Chills": "cough", "Cough": "chills"}
    assert {reason.symptom: reason.probability_without for reason in reasons} == pytest.approx(
        {gone: as_dict(model.predict(text).diagnoses)["Flu"] for gone, text in left.items()},
        abs=1e-5,
    )
    assert model.wordless not in (None, model.calibration)


def test_similar_patients_are_training_patients_who_share_those_symptoms(model, records):
    own, training = {"Nausea", "Headache", "Sneezing"}, records.filter("training")
    past = {
        (label, frozenset(own & {f["symptom"] for f in findings}))
        for label, findings in training.select("label", "findings").rows()
    }
    similar = model.predict(symptoms=sorted(own)).similar_patients
    assert len(similar) == 8
    assert set(similar[0].shared_symptoms) == own
    assert {(each.disease, frozenset(each.shared_symptoms)) for each in similar} <= past


@pytest.mark.parametrize("given", [{"text": "I lost my keys."}, {"text": ""}, {"symptoms": " , "}])
def test_with_nothing_recognised_it_declines(model, given):
    prediction = model.predict(**given)
    assert prediction.declined
    assert not prediction.diagnoses + prediction.conformal_set + prediction.similar_patients


def test_an_oversized_text_is_refused(model):
    with pytest.raises(InputError, match="over the limit of 1,000,000"):
        model.predict("cough " * 200_000)


@pytest.mark.parametrize("recipe", [SMALL, replace(CONFIG.recipes.paper, width=16, epochs=2)])
def test_probabilities_and_sets_hold_on_new_patients(records, recipe):
    model = build(records, recipe, seeds=[0])
    probabilities = model.probabilities(held_out(records))
    truth = np.searchsorted(model.classifier.classes, held_out(records)["label"])
    right = probabilities.argmax(axis=1) == truth
    assert probabilities.max(axis=1).mean() == pytest.approx(right.mean(), abs=0.06)
    assert model.calibration.plausible(probabilities)[np.arange(600), truth].mean() > 0.87


def test_calibration_recovers_a_temperature_and_covers_nine_in_ten():
    rng = np.random.default_rng(0)
    true = log_softmax(rng.normal(size=(20_000, 8)))
    labels, told = (true + rng.gumbel(size=true.shape)).argmax(axis=1), log_softmax(2 * true)
    calibration = Calibration.fit(told[:10_000], labels[:10_000])
    assert calibration.sharpness == pytest.approx(0.5, abs=0.02)
    sets = calibration.plausible(calibration.probabilities(told[10_000:]))
    assert sets[np.arange(10_000), labels[10_000:]].mean() == pytest.approx(0.9, abs=0.01)


@pytest.mark.parametrize(("unsure", "sure"), [(1.2, 0.6), (1, 1)])
def test_sure_answers_get_a_sharpness_of_their_own_only_where_they_need_it(unsure, sure):
    rng = np.random.default_rng(0)
    told = log_softmax(rng.normal(size=(8000, 30)) * rng.uniform(0.5, 6, (8000, 1)))
    highest = np.exp(told.max(axis=1, keepdims=True))
    true = np.exp(log_softmax(told * (unsure * (1 - highest) + sure * highest)))
    labels = rng.multinomial(1, true).argmax(axis=1)
    calibration = Calibration.fit(told, labels, already_scaled=True)
    assert (calibration.when_sure is None) == (unsure == sure)
    np.testing.assert_allclose(calibration.probabilities(told), true, atol=0.03)


def test_with_too_few_records_the_set_is_every_disease():
    logs = np.log(np.full((5, 3), [0.98, 0.01, 0.01]))
    calibration = Calibration.fit(logs, np.zeros(5, int))
    assert calibration.plausible(calibration.probabilities(logs)).all()


def test_networks_without_a_say_are_skipped_to_the_same_effect(model, records):
    tested = model.classifier.tokens.encode(held_out(records)[:50])
    skipping, running = (
        replace(model.classifier, blends=[np.array([weight, 0.7, 0.2, 0.1])] * 2)
        for weight in (0, 1e-12)
    )
    assert running.heeds_networks > skipping.heeds_networks
    np.testing.assert_allclose(skipping.log_proba(tested), running.log_proba(tested), atol=1e-5)
