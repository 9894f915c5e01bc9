from itertools import product

import numpy as np
import pytest

from spkgdiag.inquiry.askers import ASKERS, greedy, planner
from spkgdiag.inquiry.questions import Questions
from spkgdiag.inquiry.rollouts import expected_accuracies

pytestmark = pytest.mark.xdist_group("diagnosis")


def questions_of(yes):
    """`yes` is [diseases, questions]. Nobody denies or doubts a symptom."""
    count, never = yes.shape[1], np.zeros_like(yes.T)
    chances = np.stack([yes.T, never, never, 1 - yes.T]).astype(np.float32)
    return Questions(np.arange(count), [""] * count, np.ones(count, bool), chances, np.zeros(7))


def choice(asker, yes, belief, left, closed=()):
    questions, beliefs = questions_of(yes), np.float32([belief])
    information = questions.information(beliefs, yes_or_no=True)
    information[:, list(closed)] = 0
    return asker(questions, beliefs, information, left)[0]


def random_case(seed, diseases=6, questions=5):
    rng = np.random.default_rng(seed)
    belief, yes = rng.dirichlet(np.full(diseases, 3)), rng.beta(0.5, 0.5, (diseases, questions))
    return np.float32(belief), np.float32(yes)


def best_accuracy(mass, yes, first, left):
    """By trying every way to go on."""
    rest, total = np.delete(yes, first, axis=1), 0
    for branch in (mass * yes[:, first], mass * (1 - yes[:, first])):
        onwards = (best_accuracy(branch, rest, q, left - 1) for q in range(rest.shape[1]))
        total += max(onwards) if left > 1 else branch.max()
    return total


@pytest.mark.parametrize("left", [1, 2])
def test_the_last_two_questions_are_the_best_there_are(left):
    for seed in range(20):
        belief, yes = random_case(seed)
        exact = [best_accuracy(belief, yes, first, left) for first in range(5)]
        assert expected_accuracies(belief, yes, 5, left, 0.0) == pytest.approx(exact, abs=1e-5)
        assert exact[choice(planner, yes, belief, left)] == pytest.approx(max(exact), abs=5e-3)


def test_a_longer_plan_is_near_the_best_and_never_above_it():
    shortfalls = []
    for belief, yes in map(random_case, range(10)):
        exact = [best_accuracy(belief, yes, first, 4) for first in range(5)]
        shortfalls += [exact - expected_accuracies(belief, yes, 5, 4, 0.0)]
    assert np.min(shortfalls) > -1e-5
    assert np.mean(shortfalls) < 0.01


def test_a_plan_with_room_for_every_question_is_worth_the_whole_record():
    belief, yes = random_case(0)
    records = np.array(list(product([True, False], repeat=5)))
    joint = belief * np.where(records[:, None], yes, 1 - yes).prod(axis=2)
    assert expected_accuracies(belief, yes, 5, 5, 0.0) == pytest.approx(joint.max(axis=1).sum())


def test_the_planner_passes_over_an_informative_question_that_leads_nowhere():
    # The first question splits the patients evenly, but leaves three diseases for one question.
    yes = np.array([[1, 1, 1], [0, 1, 0], [0, 0, 1], [0, 0, 0]]).clip(1e-4, 1 - 1e-4)
    belief = [0.5, 0.2, 0.15, 0.15]
    assert choice(greedy, yes, belief, left=2) == 0
    assert choice(planner, yes, belief, left=2) != 0


@pytest.mark.parametrize("asker", ASKERS.values())
@pytest.mark.parametrize("left", [1, 3, 100])
def test_only_an_open_question_is_asked(asker, left):
    belief, yes = random_case(0)
    for only in range(5):
        assert choice(asker, yes, belief, left, closed=set(range(5)) - {only}) == only
