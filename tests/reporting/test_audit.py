import json

from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.extraction.verdict.filter import VerdictFilter
from spkgdiag.records.benchmarks.base import read_benchmark
from spkgdiag.records.schema import finding, record_table
from spkgdiag.reporting.audit import audit
from spkgdiag.reporting.seen import seen_in_training
from tests.cohorts import MIRROR, needs_mirror


def record(label, *symptoms, training=True, **fields):
    findings = [finding(symptom) for symptom in symptoms]
    return {"label": label, "training": training, "findings": findings, **fields}


def audited(rows, names=()):
    records = record_table(rows)
    inputs = records.select("findings", "text", characters_cut=0)
    return audit(records, inputs, seen_in_training(records), VerdictFilter(names))


def test_a_sound_dataset_gets_no_warning():
    rows = [record(label, "cough", f"s{n}", training=n > 3) for n, label in enumerate("ab" * 9)]
    report = audited(rows)
    assert report["warnings"] == []
    assert report["records"] == {"train": 14, "test": 4}


def test_twins_share_findings_in_any_order_or_words():
    rows = [
        record("a", "cough", "fever"),
        record("a", text="It hurts."),
        record("b", "fever", "cough", training=False),
        record("a", text="it  hurts", training=False),
        record("a", "cough", training=False),
        record("a", training=False),
        record("a", training=False, findings=[finding("cough"), finding("fever", "absent")]),
    ]
    report = audited(rows)
    assert report["test_seen_in_train"] == 2 / 5
    assert report["records_without_findings"] == 3


def test_gaps_in_the_classes_are_named():
    rows = [record("both"), record("both", training=False), record("rare")]
    report = audited([*rows, *[record("new", training=False)] * 2])
    assert report["classes_missing_from_train"] == ["new"]
    assert report["classes_missing_from_test"] == ["rare"]
    assert report["classes_with_one_record"] == ["rare"]
    assert "These classes have only one record: rare." in report["warnings"]


def test_names_left_are_counted_and_only_diseases_warn():
    rows = [record("x", "肺炎", text="flu, FLU and 腹泻"), record("x", "腹泻", text="influenza")]
    report = audited(rows, ["Flu", "小儿腹泻", "肺炎"])
    assert report["names_in_text"] == [
        {"name": "Flu", "records": 2, "also_a_symptom": False},
        {"name": "小儿腹泻", "records": 1, "also_a_symptom": True},
    ]
    assert report["warnings"][:2] == [
        "Disease names are left in the text: Flu.",
        "Disease names are left in the findings: 肺炎.",
    ]


def test_giveaways_come_from_many_training_patients():
    telling = record("a", "rash", text="ill Ward7 在三楼", extras=["clinic=skin"])
    rows = [
        *[telling] * 5,
        *[record("b", "itch", text="ill Zebedee 在", group=99, id="id-17")] * 9,
        *[record("c", "pain", training=False)] * 9,
    ]
    report = audited(rows)
    assert {(row["kind"], row["term"], row["label"]) for row in report["giveaway_terms"]} == {
        ("finding", "rash", "a"),
        ("extra", "clinic=skin", "a"),
        *(("word", word, "a") for word in ("ward7", "在三", "三楼")),
    }
    assert "zebedee" not in json.dumps(report).lower()
    assert "id-17" not in json.dumps(report)


def test_a_common_word_does_not_give_away_a_dominant_class():
    assert audited([*[record("a", "cough")] * 99, record("b", "cough")])["giveaway_terms"] == []


def test_cut_and_emptied_records_are_counted():
    texts = ["Cough. Plan: rest", "Plan: rest", "I fear flu", "Cough.", None]
    records = record_table(record("Flu", text=text) for text in texts)
    reader = Preprocessor(ExtractionSettings("auto", None), diseases=["Flu"])
    report = audit(records, reader.clean(records), seen_in_training(records), reader.verdicts)
    assert report["text_cut"] == round(len(" Plan: restPlan: rest") / 39, 4)
    assert (report["records_cut"], report["records_emptied"]) == (2, 1)
    assert "1 of 5 records have no text left once the verdict is removed." in report["warnings"]


@needs_mirror
def test_synthetic_repeats_its_symptom_sets():
    records = read_benchmark("synthetic", [MIRROR / "synthetic/goal_set.p"])
    report = audited(records.to_dicts())
    assert round(report["test_seen_in_train"], 2) == 0.63
