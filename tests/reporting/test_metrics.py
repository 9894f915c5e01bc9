from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import accuracy_score, f1_score

from spkgdiag.experiments.predictions import Predictions
from spkgdiag.reporting.metrics import outcomes, score_seeds, score_test_set, wilson_interval
from tests.cohorts import labelled


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.integers(0, 2)), min_size=1))
def test_scores_equal_scikit_learn_s(cases):
    truth, calls = map(list, zip(*cases, strict=True))
    classes = np.array(["b", "d", "e"])
    predictions = Predictions(np.eye(3)[calls][None], classes, np.array([7]))
    row = score_seeds(outcomes(predictions, labelled(truth))).row(0, named=True)
    assert (row["seed"], row["n_test"]) == (7, len(truth))
    assert row["accuracy"] == pytest.approx(accuracy_score(truth, classes[calls]))
    for average in ("macro", "weighted"):
        expected = f1_score(truth, classes[calls], average=average)
        assert row[f"{average}_f1"] == pytest.approx(expected)


def test_top3_and_the_ensemble():
    scores = np.array([[[0.4, 0.3, 0.2, 0.1]] * 2, [[0.0, 0.1, 0.8, 0.1]] * 2])
    predictions = Predictions(scores, np.array(list("abcd")), np.array([0, 1]))
    table = score_seeds(outcomes(predictions, labelled(["c", "d"])))
    assert table.select("seed", "accuracy", "top3").rows() == [
        (0, 0, 0.5),
        (1, 0.5, 1),
        (None, 0.5, 0.5),
    ]


def test_top5_and_recall_count_a_class_that_training_lacks_as_missed():
    classes, scores = np.array(list("abcdefg")), np.tile(np.arange(7.0, 0, -1), (1, 3, 1))
    truth = labelled(["e", "f", "new"], [["g", "h"], ["a"], []])
    plain = Predictions(scores, classes, np.array([0]))
    among = np.tile([1.0, 0, 0, 0, 1, 1, 1, 1], (1, 3, 1))
    several = replace(plain, among=among, diseases=np.array(list("abcdefgh")))
    rows = [score_seeds(outcomes(each, truth)).row(0, named=True) for each in (plain, several)]
    assert [(row["top5"], row["recall_at_5"]) for row in rows] == [(1 / 3, 2 / 6), (1 / 3, 5 / 6)]


@given(st.integers(0, 50), st.integers(1, 50))
def test_the_interval_is_wilson_s(right, wrong):
    total = right + wrong
    ours = pl.select(**wilson_interval(pl.lit(right / total), pl.lit(total))).row(0)
    assert ours == pytest.approx(
        tuple(binomtest(right, total).proportion_ci(method="wilson")), abs=1e-9
    )


def test_a_declined_record_is_wrong_for_the_saved_ensemble_and_is_no_class():
    truth, classes = ["a", "a", "b", "b"], np.array(["a", "b"])
    scores = np.eye(2)[[0, 0, 1, 0]][None]
    called = outcomes(
        Predictions(scores, classes, np.array([0]), declined=np.array([1])), labelled(truth)
    )
    seed, saved = score_seeds(called).to_dicts()
    assert (seed["accuracy"], saved["accuracy"], saved["declined"]) == (0.75, 0.5, 0.25)
    expected = f1_score(truth, ["a", "", "b", "a"], labels=classes, average="macro")
    assert saved["macro_f1"] == pytest.approx(expected)
    more = score_test_set(
        called.with_columns(group=pl.col("record") // 2, seen=pl.col("record") < 1)
    )
    assert more.drop("n_effective").rows() == [(2, 1, 1, 2 / 3), (2, 1, 1, 1 / 3)]
