"""The ways to choose each patient's next question."""

from typing import Literal, Protocol

import numpy as np

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.inquiry.questions import Questions, Response
from spkgdiag.inquiry.rollouts import expected_accuracies

CANDIDATES, HORIZON = 6, 10
"""The planner tries so many next questions, and looks so many ahead."""
QUESTIONS_IN_PLAN, DISEASES_IN_PLAN = 64, 128
"""The most informative and the likeliest. They bound the time that a plan takes."""
LEAST_BELIEF = 1e-4
"""As a share of the highest. A less likely disease is left out of the plan."""
NEGLIGIBLE_ERROR = 2e-3
"""No plan asks on to avoid less, and none wins by less over a more informative question."""


class Asker(Protocol):
    def __call__(
        self, questions: Questions, beliefs: Floats, information: Floats, left: int
    ) -> Integers:
        """A question for each row of `beliefs`, with `left` to go, this one included.

        `information` is [patients, questions]. It is 0 for a question that can't be asked, and
        each patient has one that can.
        """


def greedy(questions: Questions, beliefs: Floats, information: Floats, left: int) -> Integers:
    """The most informative question."""
    return np.asarray(information.argmax(axis=1))


def planner(questions: Questions, beliefs: Floats, information: Floats, left: int) -> Integers:
    """Of the most informative few, the one that makes a right diagnosis likeliest in the end."""
    yes, chosen = questions.chances[Response.YES].T, np.empty(len(beliefs), np.int64)
    for patient, (belief, gains) in enumerate(zip(beliefs, information, strict=True)):
        pool = _highest(gains, QUESTIONS_IN_PLAN, above=0)
        diseases = _highest(belief, DISEASES_IN_PLAN, above=LEAST_BELIEF * belief.max())
        steps = min(left, HORIZON, len(pool))
        # A last question is cheap to judge, so all are tried.
        candidates = len(pool) if steps == 1 else min(CANDIDATES, len(pool))
        chances = yes[diseases].take(pool, axis=1)
        values = expected_accuracies(belief[diseases], chances, candidates, steps, NEGLIGIBLE_ERROR)
        chosen[patient] = pool[np.argmax(values >= values.max() - NEGLIGIBLE_ERROR)]
    return chosen


AskerName = Literal["greedy", "planner"]
ASKERS: dict[AskerName, Asker] = {"greedy": greedy, "planner": planner}


def _highest(values: Floats, most: int, above: float) -> Integers:
    order = np.argsort(-values, kind="stable")[:most]
    return order[values[order] > above]
