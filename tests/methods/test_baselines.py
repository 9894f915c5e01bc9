import polars as pl
import pytest

from spkgdiag.methods.solvers import logistic
from tests.cohorts import accuracy, fit_predict, simulated_records


def baseline_accuracy(method, records):
    predictions = fit_predict(method, records, seeds=[0, 1])[1]
    assert len(predictions.scores) == 2
    return accuracy(predictions, records)


@pytest.mark.parametrize("method", ["logistic", "naive_bayes", "boosting", "tfidf_lr"])
@pytest.mark.parametrize("signal", ["status", "text", "extras"])
def test_baselines_are_given_all_that_the_tuned_recipe_is(method, signal):
    assert baseline_accuracy(method, simulated_records(signal=signal)) == 1


@pytest.mark.parametrize("method", ["svm_exp_imp", "logistic", "boosting"])
def test_two_classes(method):
    assert (
        baseline_accuracy(method, simulated_records().filter(pl.col("label") != "disease 0")) == 1
    )


@pytest.mark.parametrize("method", ["logistic", "tfidf_lr"])
def test_the_solver_for_large_inputs_finds_the_same_optimum(method, monkeypatch):
    drawn = simulated_records(400, signal="text")
    noisy = pl.when(pl.int_range(400) % 4 > 0).then("label").otherwise(drawn["label"].shuffle(0))
    given = method, drawn.with_columns(noisy)
    expected = fit_predict(*given)[1].scores
    monkeypatch.setattr(logistic, "MANY_CELLS", 0)
    assert fit_predict(*given)[1].scores == pytest.approx(expected, abs=0.02)


def test_svm_exp_sees_no_implicit_finding():
    records = simulated_records(signal="status")
    assert baseline_accuracy("svm_exp", records) < 0.55
    assert baseline_accuracy("svm_exp_imp", records) == 1


@pytest.mark.parametrize("method", ["logistic", "naive_bayes", "boosting", "tfidf_lr", "svm_exp"])
def test_one_training_record_a_class(method):
    records = simulated_records(6).with_columns(training=pl.int_range(pl.len()) < 3)
    assert baseline_accuracy(method, records) >= 1 / 3


@pytest.mark.parametrize(
    ("method", "signal"), [("bilstm", "text"), ("cnn_attention", "text"), ("transformer", "status")]
)
def test_rivals_learn(method, signal):
    records = simulated_records(72, signal=signal)
    assert accuracy(fit_predict(method, records)[1], records) == 1
