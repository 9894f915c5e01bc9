import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score

from spkgdiag.models.predictions import Predictions
from spkgdiag.reporting.metrics import score_seeds


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.integers(0, 2)), min_size=1))
def test_scores_equal_scikit_learn_s(cases):
    truth, calls = map(list, zip(*cases, strict=True))
    classes = np.array(["b", "d", "e"])
    predictions = Predictions(np.eye(3)[calls][None], classes, np.array([7]))
    row = score_seeds(predictions, pl.Series(truth)).row(0, named=True)
    assert (row["seed"], row["n_test"]) == (7, len(truth))
    assert row["accuracy"] == pytest.approx(accuracy_score(truth, classes[calls]))
    for average in ("macro", "weighted"):
        expected = f1_score(truth, classes[calls], average=average)
        assert row[f"{average}_f1"] == pytest.approx(expected)
