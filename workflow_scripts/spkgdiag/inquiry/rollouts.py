"""Playing the rest of an interview out, over every run of yes and no that matters.

The imagined patient's symptoms are independent, given the disease. A branch of the interview
has a mass for each disease: the chance of having it and of giving that branch's answers.
"""

import numpy as np

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.graph.compiled import compiled

# In single precision, so that twice as many fit a vector instruction.
_ZERO, _ONE = np.float32(0), np.float32(1)
_SLIGHT = np.float32(1e-3)
"""A disease with less than this share of the likeliest one's mass sways no imagined question."""

_vectorised = compiled(fastmath=True, error_model="numpy")


@_vectorised
def expected_accuracies(
    belief: Floats, yes: Floats, candidates: int, left: int, negligible: float
) -> Floats:
    """For each of the first `candidates` questions, the chance of ending on the right disease if
    it opens the `left` that remain, and the others are chosen one step ahead.

    `yes` is [diseases, questions], with at least `left` questions. A branch ends early once
    its chance of a wrong diagnosis is `negligible`.
    """
    doubts, accuracies = np.empty_like(yes), np.zeros(candidates)
    for disease in range(len(yes)):
        for question in range(yes.shape[1]):
            doubts[disease, question] = _doubt(yes[disease, question])
    # A stack of branches, since numba can't cache a recursion.
    masses, depths = np.empty((left + 1, len(belief)), np.float32), np.zeros(left + 1, np.int64)
    asked, scratch = np.empty(left, np.int64), np.empty((2, yes.shape[1]), np.float32)
    for candidate in range(candidates):
        top = depths[0] = 0
        for disease in range(len(belief)):
            masses[0, disease] = belief[disease]
        while top >= 0:
            mass, depth = masses[top], depths[top]
            right, total = _ZERO, _ZERO
            for disease in range(len(mass)):
                right, total = max(right, mass[disease]), total + mass[disease]
            if depth == 0:
                asked[0] = candidate
            elif depth == left or total - right < negligible:
                accuracies[candidate] += right
                top -= 1
                continue
            elif depth == left - 1:
                asked[depth] = _best(_accuracies(mass, yes, scratch), asked[:depth])
            else:
                gains = _information(mass, _SLIGHT * right, yes, doubts, scratch)
                asked[depth] = _best(gains, asked[:depth])
            for disease in range(len(mass)):
                masses[top + 1, disease] = mass[disease] * yes[disease, asked[depth]]
                mass[disease] -= masses[top + 1, disease]
            depths[top] = depths[top + 1] = depth + 1
            top += 1
    return accuracies


@_vectorised
def _information(
    mass: Floats, least: np.float32, yes: Floats, doubts: Floats, scratch: Floats
) -> Floats:
    """How much of the doubt about each answer is doubt about the disease."""
    gains, remaining = scratch[0], scratch[1]
    total = _ZERO
    scratch.fill(0)
    for disease in range(len(mass)):
        own = mass[disease]
        if own > least:
            total += own
            for question in range(len(gains)):
                gains[question] += own * yes[disease, question]
                remaining[question] += own * doubts[disease, question]
    for question in range(len(gains)):
        gains[question] = _doubt(gains[question] / total) - remaining[question] / total
    return np.asarray(gains)


@_vectorised
def _accuracies(mass: Floats, yes: Floats, scratch: Floats) -> Floats:
    """The mass that each question gets right, if it is the last."""
    right, after_no = scratch[0], scratch[1]
    scratch.fill(0)
    for disease in range(len(mass)):
        own = mass[disease]
        for question in range(len(right)):
            agreeing = own * yes[disease, question]
            right[question] = max(right[question], agreeing)
            after_no[question] = max(after_no[question], own - agreeing)
    for question in range(len(right)):
        right[question] += after_no[question]
    return np.asarray(right)


@_vectorised
def _doubt(chance: np.float32) -> np.float32:
    """Nearly in proportion to a coin's entropy. Logarithms would double a rollout's time."""
    variance = max(chance * (_ONE - chance), _ZERO)
    return np.float32(np.sqrt(variance * np.sqrt(variance)))


@_vectorised
def _best(scores: Floats, asked: Integers) -> int:
    for question in asked:
        scores[question] = -1
    best = 0
    for question in range(len(scores)):
        if scores[question] > scores[best]:
            best = question
    return best
