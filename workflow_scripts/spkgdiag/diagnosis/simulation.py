"""Simulated patients, who start from their explicit symptoms and answer from their records."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Floats
from spkgdiag.diagnosis.interviews import NO_QUESTION, Interviews, Policy
from spkgdiag.diagnosis.judge import Judge
from spkgdiag.diagnosis.questions import Questions, Reply
from spkgdiag.models.blend import blend, fit_blend
from spkgdiag.models.cases import Cases
from spkgdiag.records import marks as bits
from spkgdiag.records.marks import marked, owners

LIMITS = (0, 5, 10, 20)
PATIENTS_TO_FIT_ON = 2000
CALLS_CHANGED = 0.002
"""Stopping early may change this share of the diagnoses that all the questions would lead to."""


@dataclass(frozen=True)
class Outcome:
    """A row for each of `LIMITS`, then one for the whole record."""

    scores: Floats
    """[rows, patients, classes]"""
    questions: Floats
    """The mean number asked."""
    recall: Floats
    """Of the present symptoms that the opening lacks, the share that came out."""


def simulate(judge: Judge, policy: Policy, cases: Cases) -> Outcome:
    questions, opening = Questions.of(judge.past), opening_of(cases)
    hidden = marked(cases.marks, bits.PRESENT).nnz - marked(opening.marks, bits.PRESENT).nnz
    rows = []
    for asked, state in enumerate(_rounds(judge, questions, policy, cases)):
        if asked == 0:
            at_first = (state.replies == Reply.OPEN).sum()
        if asked in LIMITS:
            count = (at_first - (state.replies == Reply.OPEN).sum()) / len(cases)
            found = (state.replies == Reply.YES).sum()
            rows.append((state.beliefs, count, found / hidden if hidden else np.nan))
    rows.append((np.exp(judge.judge(cases.without_terms())), np.nan, 1.0 if hidden else np.nan))
    return Outcome(*map(np.array, zip(*rows, strict=True)))


def fit_policy(judge: Judge, training: pl.DataFrame) -> Policy:
    """From interviews of training patients, by a `judge` that has not learnt from them."""
    drawn = np.random.default_rng(0).permutation(len(training))[:PATIENTS_TO_FIT_ON]
    cases = judge.features.past_cases(training, drawn)
    tireless = Policy([1, 1, 0], sure_enough=2)
    rounds = [each.opinions for each in _rounds(judge, Questions.of(judge.past), tireless, cases)]
    labels = np.tile(judge.past.labels[cases.own], len(rounds[::2]))
    weights = fit_blend(np.concatenate(rounds[::2], axis=1), labels)
    beliefs = np.exp([blend(opinions, weights) for opinions in rounds])
    # Stopping at a threshold changes a diagnosis only if the belief in another one reached it.
    is_passing = beliefs.argmax(axis=2) != beliefs[-1].argmax(axis=1)
    misleading = np.sort((beliefs.max(axis=2) * is_passing).max(axis=0))
    threshold = misleading[-1 - int(CALLS_CHANGED * len(cases))] + 1e-4
    return Policy(weights.tolist(), float(np.clip(threshold, 0.9, 0.999)))


def opening_of(cases: Cases) -> Cases:
    """The explicit findings. A record that has no implicit one opens with all of its own."""
    marks = cases.marks.copy()
    volunteered = (marks.data & bits.VOLUNTEERED > 0) * np.uint8(bits.PRESENT | bits.VOLUNTEERED)
    marks.data = np.where(marks.data & bits.ASKED, volunteered, marks.data)
    marks.eliminate_zeros()
    return replace(cases, marks=marks)


def _rounds(
    judge: Judge, questions: Questions, policy: Policy, cases: Cases
) -> Iterator[Interviews]:
    """The interviews before the first question, and after each."""
    recorded = cases.marks[:, questions.symptoms]
    truth = np.full(recorded.shape, Reply.UNMENTIONED, np.int8)
    statuses = [recorded.data & status > 0 for status in (bits.PRESENT, bits.ABSENT)]
    truth[owners(recorded), recorded.indices] = np.select(
        statuses, [Reply.YES, Reply.DENIED], Reply.UNSURE
    )
    yield (interviews := Interviews(judge, questions, policy, opening_of(cases)))
    for _ in range(max(LIMITS)):
        chosen = interviews.choose()
        patients = np.flatnonzero(chosen != NO_QUESTION)
        interviews.hear(patients, chosen[patients], truth[patients, chosen[patients]])
        yield interviews
