import numpy as np
import polars as pl
import pytest
from scipy.stats import ttest_rel

from spkgdiag.experiments.predictions import Predictions
from spkgdiag.records.schema import finding, record_table
from spkgdiag.reporting.comparisons import (
    against_best_baseline,
    class_recall,
    cross_validation,
    statistics,
)
from spkgdiag.reporting.metrics import outcomes, score_seeds
from spkgdiag.reporting.triples import triples
from tests.cohorts import labelled


def test_each_method_is_paired_with_the_best_baseline():
    right = {"ours": np.arange(40) < 35, "Naive Bayes": np.arange(40) < 20}
    right["Logistic regression"] = np.arange(40) % 4 > 0
    metrics, calls = [], []
    for method, hits in right.items():
        predictions = Predictions(
            np.eye(2)[hits.astype(int)][None], np.array(["a", "b"]), np.array([0])
        )
        called, named = (
            outcomes(predictions, labelled(["b"] * 40)).with_columns(group="record"),
            {"dataset": pl.lit("d"), "method": pl.lit("Twin titles"), "key": pl.lit(method)},
        )
        role = pl.lit("recipe" if method == "ours" else "baseline")
        metrics.append(score_seeds(called).with_columns(**named, role=role, n_effective=40))
        calls.append(called.with_columns(**named))
    row = statistics(pl.concat(metrics), pl.concat(calls)).row(0, named=True)
    expected = ttest_rel(1.0 * right["ours"], 1.0 * right["Logistic regression"])
    assert (row["best_baseline"], row["difference"]) == ("Twin titles", 0.125)
    assert row["p_value"] == pytest.approx(expected.pvalue)
    assert row["difference"] + row["margin"] == pytest.approx(expected.confidence_interval().high)
    assert class_recall(calls[0]).rows() == [("d", "Twin titles", "b", 0.875, 40, "ours")]


def test_cross_validation_corrects_for_overlapping_folds():
    scores = {
        ("tuned", "recipe", "T"): [0.8, 0.9],
        ("a", "baseline", "A"): [0.5, 0.5],
        ("b", "baseline", "B"): [0.8, 0.7],
    }
    rows = [("d", 1, fold, *who, each[fold]) for who, each in scores.items() for fold in range(2)]
    folds = pl.DataFrame(
        rows, ["dataset", "repeat", "fold", "key", "role", "name", "accuracy"], orient="row"
    )
    (best,) = against_best_baseline(cross_validation(folds)).to_dicts()
    assert (best["name"], best["tuned_lead"]) == ("B", pytest.approx(0.1))
    assert best["margin"] == pytest.approx(12.706 * np.sqrt(0.02 * (1 / 2 + 1)), rel=1e-3)


def test_triples_count_present_findings_of_training_records():
    findings = [finding("cough"), finding("rash", "absent")]
    rows = [{"label": "flu", "training": n < 2, "findings": findings} for n in range(3)]
    assert triples(record_table(rows)).rows() == [("cough", "indicates", "flu", 2)]
