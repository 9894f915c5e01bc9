from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy.special import log_softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import BernoulliNB

from spkgdiag.features import tokens
from spkgdiag.features.settings import TokenSettings
from spkgdiag.features.tokens import TokenFeatures
from spkgdiag.graph.subgraphs import NOBODY
from spkgdiag.methods.base_models import BAYES_SMOOTHINGS, TWIN_SMOOTHING
from spkgdiag.methods.blend import fit_blend
from spkgdiag.nn import network
from spkgdiag.records.schema import finding, record_table
from tests.cohorts import CONFIG, accuracy, fit_predict, simulated_records

TUNED = replace(CONFIG.recipes.tuned, batch_size=16)


def predict(records, recipe=TUNED):
    return fit_predict("tuned", records, recipe)[1]


def base_models(records):
    """The classifier, and the base models' log-probabilities for its training records: as such,
    and as if they were new."""
    classifier = fit_predict("tuned", records, replace(TUNED, epochs=1))[0].classifier
    as_new = classifier.tokens.encode(records.filter("training"))
    assert (as_new.own == NOBODY).all()
    both = replace(as_new, own=np.arange(len(as_new))), as_new
    return classifier, *(np.stack(classifier.base_models.log_proba(each)) for each in both)


@pytest.mark.parametrize("signal", ["findings", "status", "text", "extras"])
def test_the_tuned_recipe_reads_every_part_of_a_record(signal):
    records = simulated_records(signal=signal)
    assert accuracy(predict(records), records) == 1


def test_the_tuned_recipe_can_be_deep():
    records = simulated_records(60)
    assert accuracy(predict(records, replace(TUNED, layers=2, epochs=3)), records) == 1


def test_the_paper_recipe_reads_extra_inputs_but_no_text():
    paper = replace(CONFIG.recipes.paper, epochs=4, learning_rate=0.05)
    with_extras, with_text = (simulated_records(signal=signal) for signal in ("extras", "text"))
    assert accuracy(predict(with_extras, paper), with_extras) == 1
    assert accuracy(predict(with_text, paper), with_text) < 0.55


def test_with_nothing_to_learn_it_is_not_confident():
    assert predict(simulated_records(signal=None)).scores.max(axis=2).mean() < 0.5


def test_a_prediction_does_not_depend_on_the_other_test_records():
    records = simulated_records(120, signal="text")
    strangers = simulated_records(40, seed=1).with_columns(training=False, text=pl.lit("new words"))
    alone, together = predict(records[:91]), predict(pl.concat([records, strangers]))
    np.testing.assert_allclose(alone.scores[:, 0], together.scores[:, 0], atol=1e-5)


def test_two_training_records_and_a_class_of_one():
    records = simulated_records(5).with_columns(training=pl.int_range(pl.len()) < 2)
    assert predict(records).scores.sum(axis=2) == pytest.approx(1)


def test_naive_bayes_is_scikit_learn_s_and_never_sees_a_record_s_own_fold():
    records = simulated_records(80, signal=None)
    classifier, own, as_new = base_models(records)
    labels, present = classifier.patients.labels, classifier.features.index.symptoms
    held = classifier.folds == 2
    for number, alpha in enumerate(BAYES_SMOOTHINGS):
        for logs, seen in ((own, ~held), (as_new, np.ones(60, bool))):
            expected = BernoulliNB(alpha=alpha).fit(present[seen], labels[seen])
            np.testing.assert_allclose(
                logs[number, held], expected.predict_log_proba(present[held]), atol=1e-5
            )


def test_twins_are_counted_by_findings_and_status_and_never_in_a_record_s_own_fold():
    drawn = simulated_records(400, signal="status")
    records = drawn.with_columns(drawn["label"].shuffle(0), group=pl.int_range(400))
    classifier, own, as_new = base_models(records)
    labels = classifier.patients.labels
    sets = [{(f["symptom"], f["status"]) for f in own} for own in records["findings"][:300]]
    twins = np.array([[one == other for other in sets] for one in sets])
    apart = classifier.folds != classifier.folds[:, None]
    for logs, seen in ((own, twins & apart), (as_new, twins)):
        expected = log_softmax(np.log(seen @ np.eye(3)[labels] + TWIN_SMOOTHING), axis=1)
        np.testing.assert_allclose(logs[-1], expected, atol=1e-5)


def test_twins_tell_what_no_finding_does_alone():
    rng = np.random.default_rng(0)
    sets = {tuple(sorted(rng.choice(12, 4, replace=False))) for _ in range(150)}
    rows = [
        {"id": f"{visit} {number}", "label": str(number % 3), "training": visit > 0}
        | {"findings": [finding(f"sign {n}") for n in own]}
        for visit in range(5)
        for number, own in enumerate(sets)
    ]
    records = record_table(rows).with_columns(group=pl.int_range(pl.len()))
    brief = replace(TUNED, epochs=2)
    assert accuracy(predict(records, brief), records) == 1
    assert accuracy(predict(records, replace(brief, twins=False)), records) < 0.7


def test_tokens_past_the_commonest_still_vote(monkeypatch):
    for module in (tokens, network):
        monkeypatch.setattr(module, "MOST_TOKEN_VECTORS", 3)
    records = simulated_records(signal="extras")
    assert accuracy(predict(records), records) > 0.6


def test_the_blend_recovers_the_weights_that_drew_the_labels():
    rng = np.random.default_rng(0)
    logs = log_softmax(2 * rng.normal(size=(3, 20_000, 4)), axis=2)
    labels = (0.3 * logs[0] + 0.9 * logs[2] + rng.gumbel(size=(20_000, 4))).argmax(1)
    assert fit_blend(logs, labels) == pytest.approx([0.3, 0, 0.9], abs=0.03)


def test_wording_is_tf_idf_of_the_patient_s_turns_that_five_patients_share():
    said = ["头疼头晕", "头晕", "肚子疼"] * 5
    rows = [{"text": f"医生：哪里\n患者：{words}", "training": True} for words in said]
    rows += [{"text": "患者：张三", "training": True, "group": 99}] * 9
    records = record_table(rows)
    features = TokenFeatures(TokenSettings(wording=True)).fit(records)
    reference = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True)
    expected = reference.fit_transform(said + [""] * 9).toarray()
    terms = [token.partition(":")[2].replace(" ", "") for token in features.space.tokens]
    assert sorted(terms) == reference.get_feature_names_out().tolist()
    ours = features.transform(records)
    ours = ours.toarray()[:, np.argsort(terms)]
    np.testing.assert_allclose(ours / np.linalg.norm(ours[0]), expected, atol=1e-6)
