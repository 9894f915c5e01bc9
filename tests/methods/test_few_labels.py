from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.naive_bayes import BernoulliNB
from sklearn.preprocessing import normalize

from spkgdiag.common.arrays import UNLABELLED
from spkgdiag.features.tokens import TokenSpace
from spkgdiag.methods.few_labels import guessers, views
from spkgdiag.methods.few_labels.choice import choose, greedy_cover, herd, linked_view
from spkgdiag.methods.few_labels.shares import Shares
from spkgdiag.records.marks import PRESENT, marked
from spkgdiag.records.schema import finding, record_table
from tests.cohorts import CONFIG, accuracy, context_for, fit_predict

TUNED = replace(CONFIG.recipes.tuned, epochs=2)
DISEASES = 4


def cohort(count=600, seed=0):
    """Each disease has twelve signs, so a few patients show only some of them."""
    rng, rows = np.random.default_rng(seed), []
    for number in range(count):
        disease = number % DISEASES
        names = [f"sign {disease} {n}" for n in rng.choice(12, 2, replace=False)]
        findings = [finding(name) for name in (*names, f"noise {rng.integers(5)}")]
        row = {"id": str(number), "label": f"disease {disease}", "findings": findings}
        rows.append(row | {"training": number < 0.75 * count})
    return record_table(rows)


def showing(records, labels):
    is_shown = (pl.int_range(pl.len()) < labels) | ~pl.col("training")
    return records.with_columns(pl.when(is_shown).then("label"))


def viewed(records):
    """A viewer of their graph, and the records as it takes them."""
    space, encoded = TokenSpace.fit(records, TUNED)
    index = context_for(TUNED).graphs.index(space.symptoms, marked(encoded.marks, PRESENT), None)
    linked = replace(encoded, neighbours=index.neighbours)
    return views.Viewer(space, encoded.marks, index.neighbours), linked


@pytest.fixture(scope="module")
def few():
    records = showing(cohort(), 3 * DISEASES)
    return records, *fit_predict("tuned", records, TUNED)


def test_unlabelled_records_teach_the_signs_that_no_labelled_one_shows(few):
    records, _, predictions = few
    dropped = fit_predict("tuned", records.drop_nulls("label"), TUNED)[1]
    assert accuracy(dropped, records) < 0.8
    assert accuracy(predictions, records) > 0.97


def test_the_graph_holds_the_unlabelled_but_no_test_record_and_no_guess(few):
    records, fitted, _ = few
    kept = fitted.classifier.patients.table["label"]
    assert kept.to_list() == records.filter("training")["label"].to_list()
    assert len(fitted.classifier.features.index.neighbours) == records["training"].sum()


def test_a_prediction_does_not_depend_on_its_batch(few):
    records, fitted, predictions = few
    alone = [fitted.predict_log_proba(records[[row]])[0, 0] for row in range(450, 455)]
    np.testing.assert_allclose(np.exp(alone), predictions.scores[0, :5], atol=1e-5)


@pytest.mark.parametrize("key", ["paper", "without_graph", "logistic", "label_spreading"])
def test_every_kind_of_method_takes_unlabelled_records(key):
    records = showing(cohort(160), 60)
    paper = replace(CONFIG.recipes.paper, epochs=15, learning_rate=0.05, batch_size=20)
    predictions = fit_predict(key, records, paper if key == "paper" else None)[1]
    assert predictions.classes.tolist() == [f"disease {n}" for n in range(DISEASES)]
    assert accuracy(predictions, records) > 0.5


def test_a_fold_s_guessers_never_see_its_labels():
    graph, folds = viewed(cohort(120)), np.arange(120) // DISEASES % 3
    labels = np.where(np.arange(120) < 36, np.arange(120) % DISEASES, UNLABELLED)
    swapped = np.where((folds == 1) & (labels >= 0), DISEASES - 1 - labels, labels)
    true, false = (
        guessers.fit_guessers(*graph, each, folds, 3).weights for each in (labels, swapped)
    )
    for one, other in zip(true, false, strict=True):
        assert [np.array_equal(*fits) for fits in zip(one, other, strict=True)] == [0, 1, 0, 0]


def test_with_nothing_to_guess_the_symptoms_model_is_bernoulli_naive_bayes():
    (viewer, records), labels = viewed(cohort(80)), np.arange(80) % DISEASES
    fitted = guessers.fit_guessers(viewer, records, labels, labels // 2, 2)
    present = viewer.views(records).symptoms
    oracle = BernoulliNB(alpha=guessers.SYMPTOM_SMOOTHING).fit(present, labels).feature_log_prob_
    slopes = oracle - np.log1p(-np.exp(oracle))
    np.testing.assert_allclose(fitted.weights[2][-1, :-1], slopes.T, atol=1e-4)


def test_the_linked_view_adds_the_mean_over_two_steps():
    viewer, records = viewed(cohort(40))
    space, neighbours = viewer.space, records.neighbours
    own = normalize(space.matrix(records).toarray() * np.sqrt(space.idf))

    def mean_over_neighbours(vectors):
        return np.array([vectors[row[row >= 0]].mean(axis=0) for row in neighbours])

    near = mean_over_neighbours(own)
    expected = own + views.NEIGHBOURS * (near + mean_over_neighbours(near)) / 2
    linked = viewer.views(records).linked
    np.testing.assert_allclose(linked.toarray(), expected, atol=1e-5)


def test_counts_are_evened_out_only_where_chance_explains_them():
    assert Shares.of(np.array([3, 7, 4, 6])).expected == pytest.approx([0.25] * 4, abs=0.05)
    uneven = Shares.of(np.array([90, 8, 0, 2]))
    assert uneven.expected == pytest.approx([0.9, 0.08, 0, 0.02], abs=0.015)


@given(st.lists(st.integers(0, 9), min_size=2, max_size=6).filter(any), st.integers(0, 99))
def test_the_offsets_give_the_balanced_guesses(counts, seed):
    logits = np.random.default_rng(seed).normal(0, 3, (50, len(counts))).astype(np.float32)
    guesses, offsets = Shares.of(np.array(counts)).balanced(logits)
    np.testing.assert_allclose(guesses, softmax(logits + offsets, axis=1), atol=1e-5)
    assert not guesses[:, np.array(counts) == 0].any()


@given(st.integers(0, 10**6), st.integers(1, 8))
def test_the_lazy_cover_gains_as_much_as_plain_greedy_at_each_step(seed, count):
    likeness, covered = np.random.default_rng(seed).uniform(-1, 1, (8, 12)), np.zeros(12)
    chosen = greedy_cover(likeness, count)
    assert len(set(chosen)) == count
    for row in chosen:
        sums = np.maximum(likeness, covered).sum(axis=1)
        assert sums[row] == pytest.approx(sums.max())
        covered = np.maximum(covered, likeness[row])


def test_herding_brings_each_cluster_s_labels_to_its_share_of_the_records():
    clusters = np.repeat(np.arange(3), [60, 30, 90])
    places = np.eye(3)[clusters]
    chosen = herd(places, places[:6], places, 12)
    assert len(set(chosen)) == 12
    assert np.bincount(clusters[chosen]).tolist() == [0, 3, 9]


def test_the_first_choices_cover_every_disease_and_later_ones_the_neglected():
    view, everyone = linked_view(cohort(200), TUNED, context_for(TUNED).graphs), np.arange(200)

    def chosen(taken, count):
        return choose(view, everyone, taken, count, np.random.default_rng(0))

    assert set(chosen(everyone[:0], 3 * DISEASES) % DISEASES) == set(range(DISEASES))
    known = everyone[(everyone % DISEASES < 3) & (everyone < 80)]
    assert (chosen(known, 3) % DISEASES).tolist() == [3, 3, 3]
    assert sorted([*known, *chosen(known, 500)]) == everyone.tolist()
