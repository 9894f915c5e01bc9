import pickle

import numpy as np
import polars as pl
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

import spkgdiag
from spkgdiag import Diagnoser
from spkgdiag.common.errors import InputError
from tests.diagnoser.conftest import LABELS, TEXTS
from tests.diagnosis.ward import visits

NEW = ["I have chills and a cough", "heartburn, and no fever", "a headache"]
LISTS = [text.removeprefix("I have ").replace("a ", "").split(" and ") for text in TEXTS]


def small(method="tuned", **options):
    return Diagnoser(method, **{"seeds": [0], "recipe": {"epochs": 4}} | options)


def test_it_clones_unfitted_and_fitting_changes_no_parameter():
    diagnoser = small(k=3, lexicon=["chills"])
    before = clone(diagnoser).get_params()
    assert diagnoser.fit(TEXTS, LABELS).get_params() == before
    assert is_classifier(diagnoser)
    for call in ("predict", "predict_proba", "explain"):
        with pytest.raises(NotFittedError):
            getattr(clone(diagnoser), call)(NEW)


@pytest.mark.parametrize(
    "given", [TEXTS, np.array(TEXTS)[:, None], LISTS, pl.DataFrame({"note": TEXTS})]
)
def test_scikit_learn_cross_validates_each_kind_of_input(given):
    assert cross_val_score(small(), given, LABELS, cv=2, error_score="raise").min() > 0.9


def test_a_search_s_parameters_reach_the_model():
    grid = {"k": [2, 5], "recipe": [{"epochs": 2, "width": 7}]}
    search = GridSearchCV(small(), grid, cv=2, scoring="neg_log_loss").fit(TEXTS, LABELS)
    best = search.best_estimator_.model_.classifier
    assert best.features.index.neighbours.shape[1] == search.best_params_["k"]
    assert best.recipe.width == 7
    assert len(set(search.cv_results_["mean_test_score"])) == 2


@pytest.mark.parametrize("method", ["tuned", "logistic"])
def test_labels_keep_their_type_and_order(method):
    numbers = {"Flu": 10, "Gastritis": 9, "Migraine": 100}
    diagnoser = small(method).fit(TEXTS, [numbers[label] for label in LABELS])
    assert diagnoser.classes_.tolist() == [9, 10, 100]
    assert diagnoser.predict(NEW).tolist() == [10, 9, 100]
    assert diagnoser.predict_proba(NEW).sum(axis=1) == pytest.approx(1)


def test_records_without_a_label_are_patients_in_the_graph_and_nothing_to_a_baseline():
    padded = [*TEXTS, "I have a rash", "a cough"], [*LABELS, None, float("nan")]
    patients = small().fit(*padded).model_.classifier.patients.table
    assert patients["label"].to_list() == [*LABELS, None, None]
    plain, same = (Diagnoser("naive_bayes").fit(*given) for given in ((TEXTS, LABELS), padded))
    assert np.array_equal(same.predict_proba(NEW), plain.predict_proba(NEW))


def test_each_record_gets_its_own_row_even_an_empty_one():
    diagnoser, given = small().fit(TEXTS, LABELS), [NEW[0], "", None, [], NEW[2], NEW[0]]
    together = diagnoser.predict_proba(given)
    assert together == pytest.approx(
        np.vstack([diagnoser.predict_proba([each]) for each in given]), abs=1e-5
    )
    declined = [bool(each.declined) for each in diagnoser.explain(given)]
    assert declined == [False, True, True, True, False, False]


def test_a_frame_s_extra_inputs_count_and_its_label_column_does_not():
    frame = pl.DataFrame({"text": [f"I feel tired {n}" for n in range(90)], "ward": LABELS})
    diagnoser = small(extras="ward", recipe=None).fit(frame, LABELS)
    assert diagnoser.score(frame.select("ward", "text"), LABELS) == 1
    blind = small().fit(frame.rename({"ward": "diagnosis"}), LABELS)
    assert blind.score(frame.rename({"ward": "diagnosis"}), LABELS) < 0.6
    with pytest.raises(InputError, match="ward"):
        diagnoser.predict(frame.select("text"))


def test_saved_pickled_and_fitted_again_it_answers_the_same(tmp_path):
    diagnoser = small(seeds=[0, 1]).fit(TEXTS, LABELS)
    expected = diagnoser.predict_proba(NEW)
    diagnoser.explain(NEW)
    for other in (pickle.loads(pickle.dumps(diagnoser)), small(seeds=[0, 1], n_jobs=2)):
        other = other if hasattr(other, "classes_") else other.fit(TEXTS, LABELS)
        assert other.predict_proba(NEW) == pytest.approx(expected, abs=1e-6)
    diagnoser.save(tmp_path / "model")
    for text, own in zip(NEW, expected, strict=True):
        diagnoses = spkgdiag.load(tmp_path / "model").predict(text).diagnoses
        assert {d.disease: d.probability for d in diagnoses} == pytest.approx(
            dict(zip(diagnoser.classes_, own, strict=True)), abs=1e-5
        )


def test_saving_spares_a_folder_that_is_no_model(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    diagnoser = small().fit(TEXTS, LABELS)
    for _ in range(2):
        diagnoser.save(tmp_path)
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert spkgdiag.load(tmp_path).classifier.classes == sorted({*LABELS})


@pytest.mark.parametrize(
    ("options", "given", "labels", "message"),
    [
        ({}, TEXTS[1:], LABELS, "89 records and y 90 labels"),
        ({}, TEXTS, ["Flu"] * 90, "only one class"),
        ({}, "a cough", ["Flu"], "X must be a list"),
        ({}, [], [], "X must be a list"),
        ({}, np.eye(90), LABELS, "X must be a list"),
        ({}, TEXTS, np.eye(3)[[0, 1, 2] * 30], "a column a class"),
        ({"method": "tunde"}, TEXTS, LABELS, "Did you mean 'tuned'"),
        ({"recipe": {"epoch": 1}}, TEXTS, LABELS, "Did you mean 'epochs'"),
        ({"k": 0}, TEXTS, LABELS, "sampling.k"),
    ],
)
def test_a_mistake_is_named(options, given, labels, message):
    with pytest.raises(InputError, match=message):
        small(**options).fit(given, labels)


def test_it_takes_several_diagnoses_numbers_and_earlier_visits():
    frame = visits(120)
    diagnoser = small(extras="Pulse", date="day")
    diagnoser.fit(frame.drop("diagnosis"), frame["diagnosis"].str.split("; ").to_list())
    assert "Vertigo, benign" in diagnoser.classes_
    assert "Diabetes" not in diagnoser.classes_
    answers = diagnoser.explain(frame)
    assert answers[0].diagnoses[-1].disease == "Diabetes"
    kinds = {r.kind for each in answers for r in each.reasons_for}
    assert kinds == {"finding", "extra", "history"}
