from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from spkgdiag.cli.display import prediction_lines
from spkgdiag.diagnosis.calibration import Calibration
from spkgdiag.extraction.listed import ListReader, listed_names
from spkgdiag.records.schema import finding, record_table
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.user_files import read_dataset
from tests.diagnosis.clinic import SMALL, as_dict, build, fit, held_out, patients

pytestmark = pytest.mark.xdist_group("diagnosis")


def dizzy(ward, **extras):
    return ward.predict(symptoms="dizziness", extras=extras)


def test_a_number_has_an_effect_on_either_side(ward):
    calls = [dizzy(ward, pulse=pulse).diagnoses[0].disease for pulse in (41.5, "79,5", 133)]
    assert calls == ["Arrhythmia", "Vertigo, benign", "Arrhythmia"]


def test_a_number_beyond_training_counts_as_the_most_extreme_and_says_so(ward):
    highest = ward.classifier.tokens.scales[0].knots[-1]
    beyond, within = dizzy(ward, pulse=900), dizzy(ward, pulse=highest)
    assert (beyond.diagnoses, within.notes) == (within.diagnoses, [])
    assert beyond.notes[0].startswith("Pulse 900 is beyond the range in training")
    assert beyond.notes[0].endswith(f"it counts as {highest:g}.")
    assert "as a number" in dizzy(ward, pulse="fast").notes[0]


def test_a_reason_is_what_the_model_says_without_that_extra_input(ward):
    reason = dizzy(ward, pulse=140, sex="f").reasons_for[0]
    assert (reason.symptom, reason.kind) == ("Pulse = 140", "extra")
    without = as_dict(dizzy(ward, sex="f").diagnoses)["Arrhythmia"]
    assert reason.probability_without == pytest.approx(without, abs=1e-5)


def test_an_interview_reads_the_extra_inputs(ward):
    asked = (ward.ask(symptoms="dizziness", extras={"pulse": pulse}) for pulse in (80, 140))
    assert [each.diagnoses[0].disease for each in asked] == ["Vertigo, benign", "Arrhythmia"]


def test_the_first_symptom_counts_and_the_second_takes_its_place(ward):
    assert ward.predict(symptoms="cough, fever").diagnoses[0].disease == "Bronchitis"
    prediction = ward.predict(symptoms="fever, cough, thirst")
    (reason,) = (each for each in prediction.reasons_for if each.symptom == "fever")
    without = as_dict(ward.predict(symptoms="cough, thirst").diagnoses)["Flu"]
    assert reason.probability_without == pytest.approx(without, abs=1e-5)


def test_each_disease_has_a_chance_of_being_among_the_diagnoses(ward):
    for symptoms, is_diabetic in (("fever, cough, thirst", True), ("fever, cough", False)):
        found = {each.disease: each for each in ward.predict(symptoms=symptoms).diagnoses}
        assert found["Diabetes"].probability == 0
        assert found["Diabetes"].among == pytest.approx(int(is_diabetic), abs=0.2)
        assert all(each.probability <= each.among <= 1 for each in found.values())
    shown = ward.predict(symptoms="rash, thirst", top=1).diagnoses
    assert [each.disease for each in shown][1:] == ["Diabetes"]


def test_earlier_visits_count_and_neither_its_own_label_nor_a_later_one(ward, tmp_path):
    def answers(*diagnoses):
        days = ["2025-01-01", "2025-03-01", "2025-05-01"]
        rows = {"patient": "p", "day": days, "symptoms": "rash", "diagnosis": diagnoses}
        pl.DataFrame(rows).reverse().write_csv(tmp_path / "new.csv")
        return list(ward.predict_file(tmp_path / "new.csv"))[::-1]

    eczema, psoriasis = answers("ECZEMA", None, None), answers("psoriasis", "Flu", "Eczema")
    relabelled = answers("Eczema", "Psoriasis", "Psoriasis")
    for one, other in ((eczema[0], psoriasis[0]), (eczema[1], relabelled[1])):
        assert as_dict(one.diagnoses) == pytest.approx(as_dict(other.diagnoses), abs=1e-6)
    assert [each[1].diagnoses[0].disease for each in (eczema, psoriasis)] == ["Eczema", "Psoriasis"]
    reason = eczema[1].reasons_for[0]
    assert (reason.symptom, reason.kind) == ("earlier diagnosis = Eczema", "history")


def test_a_stranger_is_unfamiliar_and_gets_no_set(model):
    stranger = model.predict(symptoms="chest pain, sweating, jaw pain, nausea")
    assert (stranger.unfamiliar, stranger.conformal_set) == (True, [])
    assert next(prediction_lines(stranger)).startswith("Unfamiliar")
    assert model.ask(symptoms="chest pain, sweating, jaw pain, nausea").unfamiliar
    assert not model.predict(symptoms="nausea, vomiting").unfamiliar


def test_few_ordinary_patients_are_unfamiliar_and_the_sets_allow_for_them(model, records):
    answers = list(model.predict_records(held_out(records), reasons=False))
    assert 0.01 < np.mean([each.unfamiliar for each in answers]) < 0.05
    truth = zip(held_out(records)["label"], answers, strict=True)
    assert np.mean([label in each.conformal_set for label, each in truth]) > 0.87


def test_remarks_that_privacy_keeps_out_of_training_make_nobody_unfamiliar():
    records = patients()
    remarks = [
        [*own, finding(f"remark {n}")] for n, own in enumerate(records["findings"].to_list())
    ]
    records = records.with_columns(
        findings=record_table({"findings": r} for r in remarks)["findings"]
    )
    answers = build(records, seeds=[0]).predict_records(held_out(records), reasons=False)
    assert np.mean([each.unfamiliar for each in answers]) < 0.06


def test_where_nine_in_ten_is_out_of_reach_the_sets_are_short_and_say_what_they_cover():
    rng = np.random.default_rng(0)
    logs = rng.normal(size=(4000, 200))
    labels, is_new = (logs + rng.gumbel(size=logs.shape)).argmax(axis=1), np.arange(4000) % 4 == 0
    calibration = Calibration.fit(logs[:2000], labels[:2000], True, is_new[:2000])
    sets = calibration.plausible(calibration.probabilities(logs[2000:]))
    covered = sets[np.arange(2000), labels[2000:]] & ~is_new[2000:]
    assert sets.sum(axis=1).mean() == pytest.approx(10, abs=0.5)
    assert calibration.coverage == pytest.approx(covered.mean(), abs=0.03)


def test_a_name_that_was_rolled_up_is_still_cut_from_the_text(tmp_path):
    rows = ["I cough with this zygomycosis,B46.0 Zygomycosis", "A rash,L30.9 Dermatitis"] * 10
    (tmp_path / "coded.csv").write_text("\n".join(["text,label", *rows]))
    records = read_dataset(DatasetSettings(tmp_path / "coded.csv", roll_up="category")).records
    tokens = fit(records, replace(SMALL, epochs=1), [0]).model.classifier.tokens
    assert "word:cough" in tokens
    assert "word:zygomycosis" not in tokens


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["pain, unspecified", "cough"], ["cough", "pain, unspecified"]),
        (["fever, no rash", "cough"], ["cough", "fever", "rash"]),
    ],
)
def test_a_slot_with_a_comma_is_one_name_unless_it_lists_symptoms(tmp_path, cells, names):
    rows = {"Symptom_1": cells * 10, "label": ["a", "b"] * 10}
    pl.DataFrame(rows).write_csv(tmp_path / "slots.csv")
    assert listed_names(read_dataset(DatasetSettings(tmp_path / "slots.csv")).records, ()) == names
    items = ListReader(names).items("Cough, Pain,unspecified")
    assert len(list(items)) == (2 if "pain, unspecified" in names else 3)
