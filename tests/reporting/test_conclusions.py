from collections import defaultdict

import polars as pl

from spkgdiag.reporting.audit import audit_warnings
from spkgdiag.reporting.conclusions import conclusions


def test_a_high_accuracy_comes_with_the_majority_class_and_what_is_missed():
    ours = {"dataset": "d", "method": "M", "key": "m"}
    scores = {"accuracy": 0.96, "macro_f1": 0.49, "ci_low": 0.9, "ci_high": 0.98, "n_test": 100}
    classes, tested = ["Cold", "Flu", "Sepsis", "Stroke"], [80, 16, 3, 1]
    recall = {"label": classes, "recall": [1.0, 1, 0, 0], "n_test": tested}
    tables = {
        "statistics": pl.DataFrame([ours | scores | {"best_baseline": None}]),
        "table5": pl.DataFrame({"dataset": "d", "disease": classes, "test": tested}),
        "class_recall": pl.DataFrame(ours | recall),
    }
    (first,) = conclusions(tables, "m")
    assert (
        "with a macro-F1 of 0.49. Always naming the majority class, Cold, is right on 80.0%"
        in first
    )
    assert first.endswith("It always misses 2 of the 4 classes: Sepsis, Stroke.")


def test_the_audit_s_warnings_can_be_told_without_patients_words():
    report = defaultdict(int, records={"train": 9}, names_in_text=[], names_in_findings=[])
    report["giveaway_terms"] = [{"term": "oncology", "label": "Cancer"}]
    (plain,), (quoted,) = (audit_warnings(report, quoting) for quoting in (False, True))
    assert "a term for Cancer" in plain
    assert "oncology" in quoted
    assert "oncology" not in plain
