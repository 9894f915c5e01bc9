"""Simulated patients, who start from their explicit symptoms and answer from their records."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Floats, sample
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.inquiry.askers import AskerName
from spkgdiag.inquiry.interviews import NO_QUESTION, Interviews, Policy
from spkgdiag.inquiry.questions import Questions, Response
from spkgdiag.methods.blend import blend, fit_blend
from spkgdiag.methods.classifier import Classifier
from spkgdiag.methods.few_labels.guessers import PULL_TO_USUAL, USUAL_SHARPNESS
from spkgdiag.records import marks as bits
from spkgdiag.records.marks import marked, owners

LIMITS = (0, 5, 10, 20)
PATIENTS_TO_FIT_ON = 2000
CALLS_CHANGED = 0.002
"""Stopping early may change this share of the diagnoses that all the questions would lead to."""
TRUST_TO_PLAN = 2 / 3
"""Plans take symptoms as independent, given the disease, and so does the allowance for open ones.
Where that allowance earns less than this share of the model's weight, a plan can mislead."""


@dataclass(frozen=True)
class Outcome:
    """A row for each of `LIMITS`, then one for the whole record."""

    scores: Floats
    """[rows, patients, classes]"""
    questions: Floats
    """The mean number asked."""
    recall: Floats
    """Of the present symptoms that the opening lacks, the share that came out."""


def simulate(
    classifier: Classifier, questions: Questions, policy: Policy, records: EncodedRecords
) -> Outcome:
    opening = opening_of(records)
    hidden = marked(records.marks, bits.PRESENT).nnz - marked(opening.marks, bits.PRESENT).nnz
    rows = []
    for limit, state in zip(LIMITS, _endings(classifier, questions, policy, records), strict=True):
        if limit == 0:
            at_first = (state.replies == Response.OPEN).sum()
        count = (at_first - (state.replies == Response.OPEN).sum()) / len(records)
        found = (state.replies == Response.YES).sum()
        rows.append((state.beliefs, count, found / hidden if hidden else np.nan))
    whole = classifier.log_proba(classifier.tokens.without_wording(records))
    rows.append((np.exp(whole), np.nan, 1.0 if hidden else np.nan))
    return Outcome(*map(np.array, zip(*rows, strict=True)))


def patients_to_interview(classifier: Classifier, training: pl.DataFrame) -> EncodedRecords:
    patients, cells = classifier.patients, len(classifier.classes) * max(LIMITS) // 2
    rows = patients.labelled
    if classifier.guessers and not (is_alone := patients.is_alone[rows]).all():
        rows = rows[~is_alone]
    rows = rows[sample(len(rows), PATIENTS_TO_FIT_ON, cells)]
    return classifier.tokens.encode(training[rows].with_columns(text=pl.lit(None, pl.String)), rows)


def fit_policy(classifier: Classifier, questions: Questions, records: EncodedRecords) -> Policy:
    """From interviews of training patients, by a `classifier` that has not learnt from them."""
    tireless = Policy([1, 1, 0], sure_enough=2)
    rounds = [each.components for each in _rounds(classifier, questions, tireless, records)]
    labels = np.tile(classifier.patients.labels[records.own], len(rounds[::2]))
    usual, pull = (
        (USUAL_SHARPNESS, PULL_TO_USUAL * len(rounds[::2])) if classifier.guessers else (1, 1)
    )
    weights = fit_blend(np.concatenate(rounds[::2], axis=1), labels, [usual], pull)
    beliefs = np.exp([blend(components, weights) for components in rounds])
    # Stopping at a threshold changes a diagnosis only if the belief in another one reached it.
    is_passing = beliefs.argmax(axis=2) != beliefs[-1].argmax(axis=1)
    misleading = np.sort((beliefs.max(axis=2) * is_passing).max(axis=0))
    threshold = misleading[-1 - int(CALLS_CHANGED * len(records))] + 1e-4
    asker: AskerName = "planner" if weights[1] > TRUST_TO_PLAN * weights[0] else "greedy"
    return Policy(weights.tolist(), float(np.clip(threshold, 0.9, 0.999)), asker)


def opening_of(records: EncodedRecords) -> EncodedRecords:
    """The explicit findings. A record that has no implicit one opens with all of its own."""
    marks = records.marks.copy()
    as_told = marks.data & (bits.FIRST | bits.VOLUNTEERED) | bits.PRESENT
    volunteered = (marks.data & bits.VOLUNTEERED > 0) * as_told
    marks.data = np.where(marks.data & bits.ASKED, volunteered, marks.data)
    marks.eliminate_zeros()
    return replace(records, marks=marks)


def _endings(
    classifier: Classifier, questions: Questions, policy: Policy, records: EncodedRecords
) -> Iterator[Interviews]:
    """The interviews as they end under each of `LIMITS`."""
    rounds = partial(_rounds, classifier, questions, policy, records)
    if policy.asker == "greedy":  # It ignores the limit, so a short interview begins a long one.
        yield from (state for asked, state in enumerate(rounds()) if asked in LIMITS)
    else:
        yield from (list(rounds(limit))[-1] for limit in LIMITS)


def _rounds(
    classifier: Classifier,
    questions: Questions,
    policy: Policy,
    records: EncodedRecords,
    limit: int = max(LIMITS),
) -> Iterator[Interviews]:
    """The interviews before the first question, and after each."""
    recorded = records.marks[:, questions.symptoms]
    truth = np.full(recorded.shape, Response.UNMENTIONED, np.int8)
    statuses = [recorded.data & status > 0 for status in (bits.PRESENT, bits.ABSENT)]
    truth[owners(recorded), recorded.indices] = np.select(
        statuses, [Response.YES, Response.DENIED], Response.UNSURE
    )
    yield (interviews := Interviews(classifier, questions, policy, opening_of(records)))
    for left in range(limit, 0, -1):
        chosen = interviews.choose(left)
        patients = np.flatnonzero(chosen != NO_QUESTION)
        interviews.hear(patients, chosen[patients], truth[patients, chosen[patients]])
        yield interviews
