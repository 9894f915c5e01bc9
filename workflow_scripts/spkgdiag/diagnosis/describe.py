"""From a block of judged cases to their predictions."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers, Mask
from spkgdiag.diagnosis.answers import Prediction, Reason, SimilarPatient, ranked
from spkgdiag.diagnosis.intake import Intake
from spkgdiag.diagnosis.judge import Judge
from spkgdiag.graph.subgraphs import NOBODY
from spkgdiag.models.cases import Cases
from spkgdiag.models.past import Past
from spkgdiag.records.marks import MENTIONED, PRESENT, STATUS_MARKS, marked

NO_EVIDENCE = "No symptom that the model knows is present, and nothing else that it can go on."
_STATUSES = {bit: status for status, bit in STATUS_MARKS.items()}


@dataclass(frozen=True)
class Judged:
    cases: Cases
    probabilities: Floats
    plausible: Mask
    answered: Mask
    without: Floats | None
    """For each cell of the marks, the likeliest disease's probability without it."""


def describe(
    records: pl.DataFrame, judged: Judged, judge: Judge, intake: Intake
) -> Iterator[Prediction]:
    past = judge.past
    order = np.argsort(-judged.probabilities, axis=1, kind="stable")
    sorted_probabilities = np.take_along_axis(judged.probabilities, order, axis=1).tolist()
    columns = zip(
        records["id"].to_list(),
        intake.understood(records),
        intake.notes(records),
        judged.answered.tolist(),
        order.tolist(),
        sorted_probabilities,
        judged.plausible.sum(axis=1).tolist(),
        _reasons(judged, past),
        _similar_patients(judged.cases, judge),
        strict=True,
    )
    for (
        name,
        findings,
        notes,
        answered,
        classes,
        probabilities,
        plausible,
        reasons,
        similar,
    ) in columns:
        if not answered:
            yield Prediction(name, findings, [], [], [], [], [], NO_EVIDENCE, notes)
            continue
        diagnoses = ranked(past.classes, classes, probabilities)
        reasons.sort(key=lambda reason: reason.probability_without)
        raising = [r for r in reasons if r.probability_without < probabilities[0]]
        lowering = [r for r in reversed(reasons) if r.probability_without > probabilities[0]]
        conformal = [diagnosis.disease for diagnosis in diagnoses[:plausible]]
        yield Prediction(
            name, findings, diagnoses, conformal, raising, lowering, similar, None, notes
        )


def _reasons(judged: Judged, past: Past) -> list[list[Reason]]:
    marks = judged.cases.marks
    if judged.without is None:
        return [[] for _ in range(marks.shape[0])]
    names = map(past.symptoms.__getitem__, marks.indices.tolist())
    statuses = map(_STATUSES.__getitem__, (marks.data & MENTIONED).tolist())
    reasons = _by_row(list(map(Reason, names, statuses, judged.without.tolist())), marks.indptr)
    mined = past.mined
    return [[r for r in own if r.symptom not in mined] for own in reasons] if mined else reasons


def _similar_patients(cases: Cases, judge: Judge) -> list[list[SimilarPatient]]:
    past, neighbours = judge.past, judge.link(cases)
    linked = neighbours != NOBODY
    patients, own = neighbours[linked], marked(cases.marks, PRESENT)
    shared: sp.csr_array = marked(past.marks[patients], PRESENT).multiply(own[linked.nonzero()[0]])
    shared.data *= past.shown[shared.indices]
    shared.eliminate_zeros()
    names = _by_row([past.symptoms[symptom] for symptom in shared.indices.tolist()], shared.indptr)
    diseases = map(past.classes.__getitem__, past.labels[patients].tolist())
    bounds = np.append(0, linked.sum(axis=1).cumsum())
    return _by_row(list(map(SimilarPatient, diseases, names)), bounds)


def _by_row(cells: list[Any], bounds: Integers) -> list[list[Any]]:
    return [cells[start:end] for start, end in pairwise(bounds.tolist())]
