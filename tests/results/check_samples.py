"""`spkgdiag train` on real files, with the real encoder. CI names this file."""

import json

import polars as pl
import pytest

from spkgdiag.records.benchmarks.base import read_benchmark
from tests.cohorts import MIRROR, ROOT
from tests.command import spkgdiag

SAMPLES = MIRROR.parent / "samples"


def quick(methods="tuned,paper,tfidf_lr"):
    return ["--", "--config", "seeds=[0]", f"methods=[{methods}]", f"cache_dir={ROOT / 'cache'}"]


def accuracies(folder, dataset):
    table = pl.read_csv(folder / "results/table2.csv").filter(dataset=dataset)
    return dict(table.select("method", "accuracy").rows())


@pytest.mark.parametrize("name", ["Symptom2Disease", "symptom_slots"])
def test_a_sample_trains_as_it_is(tmp_path, name):
    spkgdiag(tmp_path, "train", SAMPLES / f"{name}.csv", *quick())
    assert accuracies(tmp_path, name)["SPKGDiag (tuned)"] > 0.9
    audit = json.loads((tmp_path / "results" / name / "audit.json").read_text())
    assert name != "symptom_slots" or audit["test_seen_in_train"] == 0


def test_two_sheets_of_chosen_records_train_a_model_that_beats_logistic_regression(tmp_path):
    table = pl.read_csv(SAMPLES / "Symptom2Disease.csv").select("label", "text")
    table = table.unique("text", maintain_order=True).with_row_index("id")
    is_tested, sheets = pl.col("id") % 4 == 0, []
    table.filter(is_tested).write_csv(tmp_path / "test.csv")
    table.remove(is_tested).drop("label").write_csv(tmp_path / "visits.csv")
    (tmp_path / "mine.yaml").write_text(json.dumps({"cache_dir": str(ROOT / "cache")}))
    for name in ("first.csv", "second.csv"):
        options = ["--count", "48", "--out", name, "--configfile", "mine.yaml", *sheets]
        spkgdiag(tmp_path, "to-label", "visits.csv", *options)
        sheet = pl.read_csv(tmp_path / name)
        sheet.with_columns(diagnosis=table["label"].gather(sheet["id"])).write_csv(tmp_path / name)
        sheets += ["--labels", name]
    options = ["--test", "test.csv", *sheets, *quick("tuned,tfidf_lr")]
    spkgdiag(tmp_path, "train", "visits.csv", *options)
    scores = accuracies(tmp_path, "visits")
    assert scores["SPKGDiag (tuned)"] > max(0.88, scores["TF-IDF + LR"] + 0.02)
    output = spkgdiag(tmp_path, "evaluate", "results/visits/model", "test.csv", "--json")
    assert json.loads(output.stdout)["coverage"] > 0.87


def test_the_verdict_in_dxy_s_dialogues_changes_nothing(tmp_path):
    records = read_benchmark("dxy", [MIRROR / "dxy/goal_set.p"])
    texts = {"whole": pl.col("text"), "cut": pl.col("text").str.replace(r"\n[^\n]*$", "")}
    for name, text in texts.items():
        for training, file in ((True, f"{name}.csv"), (False, f"{name}_test.csv")):
            records.filter(training=training).select("label", text).write_csv(tmp_path / file)
        spkgdiag(tmp_path, "train", f"{name}.csv", "--test", f"{name}_test.csv", *quick())
    whole = accuracies(tmp_path, "whole")
    assert max(whole.values()) < 0.95
    assert whole == pytest.approx(accuracies(tmp_path, "cut"), abs=0.02)


def test_office_visits_of_the_next_year_are_diagnosed_and_covered(tmp_path):
    trained, later = (SAMPLES / f"office_visits_{year}.csv" for year in (2008, 2009))
    extras = ["--extras", "age", "sex", "temperature_f", "systolic", "diastolic", "bmi", "onset"]
    options = ["--test", later, "--name", "office", *extras]
    spkgdiag(tmp_path, "train", trained, *options, *quick("tuned,naive_bayes"))
    output = spkgdiag(tmp_path, "evaluate", "results/office/model", later, "--json")
    scores, table = json.loads(output.stdout), accuracies(tmp_path, "office")
    assert scores["accuracy"] == pytest.approx(table["SPKGDiag (tuned)"], abs=1e-3)
    assert scores["accuracy"] > table["Naive Bayes"] + 0.01
    assert scores["top5"] > 0.6
    assert scores["coverage"] > 0.88


def test_on_real_visits_the_saved_model_s_row_is_what_predict_gives(tmp_path):
    columns = ["--label", "KTAS_expert", "--text", "Chief_complain"]
    spkgdiag(tmp_path, "train", SAMPLES / "ktas.csv", *columns, *quick())
    output = spkgdiag(tmp_path, "predict", "results/ktas/model", SAMPLES / "ktas.csv", "--json")
    answers = {
        each["id"]: each["diagnoses"] for each in map(json.loads, output.stdout.splitlines())
    }
    truth = pl.read_parquet(tmp_path / "results/ktas/test_labels.parquet").select("id", "label")
    right = sum(
        bool(answers[id]) and answers[id][0]["disease"] == label for id, label in truth.rows()
    )
    *_, saved = accuracies(tmp_path, "ktas").values()
    assert saved == round(right / len(truth), 4)
