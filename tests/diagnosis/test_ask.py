from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

from spkgdiag.common.errors import InputError
from spkgdiag.inquiry.askers import ASKERS
from spkgdiag.inquiry.questions import Questions
from spkgdiag.inquiry.simulation import LIMITS, fit_policy, simulate
from tests.diagnosis.clinic import DISEASES, as_dict, held_out

pytestmark = pytest.mark.xdist_group("diagnosis")


def with_asker(model, asker):
    return replace(model, policy_source=replace(model.policy, asker=asker))


@pytest.mark.parametrize("asker", ASKERS)
@pytest.mark.parametrize("disease", DISEASES)
@pytest.mark.parametrize("complains", [True, False])
def test_it_finds_the_disease_and_stops(model, asker, disease, complains):
    consultation = with_asker(model, asker).ask(symptoms=DISEASES[disease][:complains])
    while consultation.question:
        assert consultation.question not in [*consultation.answers, *DISEASES[disease][:complains]]
        consultation.answer("yes" if consultation.question in DISEASES[disease] else "no")
    assert consultation.diagnoses[0].disease == disease
    assert consultation.diagnoses[0].probability > 0.9
    with pytest.raises(InputError, match="No question is open"):
        consultation.answer("yes")


def test_it_is_never_sure_before_it_has_heard_a_symptom(model):
    policy = replace(model.policy, sure_enough=0.1)
    hasty = replace(model, policy_source=policy)
    assert hasty.ask().question
    assert not hasty.ask(symptoms="cough").question


def test_a_skip_moves_nothing(model):
    consultation = model.ask("I have a cough", max_questions=3)
    before = consultation.diagnoses
    while consultation.question:
        consultation.answer("skip")
    assert (consultation.diagnoses, len(consultation.answers)) == (before, 3)


def test_no_counts_though_training_records_only_present_symptoms(model):
    consultation = model.ask("I have a cough")
    (typical,) = (name for name, own in DISEASES.items() if consultation.question in own)
    before = as_dict(consultation.diagnoses)[typical]
    consultation.answer("no")
    assert as_dict(consultation.diagnoses)[typical] < before - 0.1


def test_information_is_the_mutual_information_of_answer_and_disease(model):
    past = model.classifier.patients
    prior = np.bincount(past.labels)[None] / len(past.labels)
    expected = [mutual_info_score(past.labels, has) for has in past.marks.toarray().T > 0]
    assert Questions.of(model.classifier).information(prior, yes_or_no=True)[0] == pytest.approx(
        expected, rel=0.05
    )


def interviewed(model, records):
    classifier = model.classifier
    encoded = classifier.tokens.encode(records)
    return simulate(classifier, Questions.of(classifier), model.policy, encoded)


def test_simulated_patients_near_the_whole_record_s_accuracy(model, records):
    tested = held_out(records)
    outcome = interviewed(model, tested)
    truth = np.searchsorted(model.classifier.classes, tested["label"])
    opening, *_, asked, whole = (outcome.scores.argmax(axis=2) == truth).mean(axis=1)
    assert opening < whole - 0.1
    assert asked == pytest.approx(whole, abs=0.02)
    assert (outcome.questions[:-1] <= LIMITS).all()
    assert outcome.questions[0] == outcome.recall[0] == 0
    assert 0.5 < outcome.recall[-2] <= 1


def test_the_opening_tells_nothing_of_implicit_symptoms(model, records):
    tested = held_out(records)[:50]
    bare = tested.with_columns(tested["findings"].list.head(1))
    whole, explicit = (interviewed(model, each).scores[0] for each in (tested, bare))
    np.testing.assert_array_equal(whole, explicit)


@pytest.mark.parametrize("asker", ASKERS)
def test_each_simulated_interview_is_the_one_a_person_has_under_that_limit(model, records, asker):
    model, tested = with_asker(model, asker), held_out(records)[:12]
    for limit, scores in zip(LIMITS, interviewed(model, tested).scores, strict=False):
        for findings, simulated in zip(tested["findings"].to_list(), scores, strict=True):
            own = [found["symptom"] for found in findings]
            consultation = model.ask(symptoms=own[:1], max_questions=limit)
            while consultation.question:
                consultation.answer("yes" if consultation.question in own else "no")
            alone = as_dict(consultation.diagnoses)
            assert [alone[name] for name in DISEASES] == pytest.approx(simulated, abs=1e-3)


def test_it_plans_only_where_the_counts_foretell_the_answers(model):
    classifier, patients = model.policy_source
    questions = Questions.of(classifier)
    mixed_up = replace(questions, chances=np.roll(questions.chances, 1, axis=2))
    assert fit_policy(classifier, questions, patients).asker == "planner"
    assert fit_policy(classifier, mixed_up, patients).asker == "greedy"
