"""From a block of judged cases to their predictions."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers, Mask
from spkgdiag.diagnosis.answers import Finding, Prediction, Reason, SimilarPatient, ranked
from spkgdiag.diagnosis.judge import Judge
from spkgdiag.graph.subgraphs import NOBODY
from spkgdiag.models.cases import Cases
from spkgdiag.models.past import Past
from spkgdiag.records.findings import flatten
from spkgdiag.records.marks import MENTIONED, PRESENT, STATUS_MARKS, marked

NOTHING_RECOGNISED = "No symptom that the model knows was recognised."
_STATUSES = {bit: status for status, bit in STATUS_MARKS.items()}


@dataclass(frozen=True)
class Judged:
    cases: Cases
    probabilities: Floats
    plausible: Mask
    without: Floats | None
    """For each cell of the marks, the likeliest disease's probability without it."""


def describe(records: pl.DataFrame, judged: Judged, judge: Judge) -> Iterator[Prediction]:
    past = judge.past
    order = np.argsort(-judged.probabilities, axis=1, kind="stable")
    sorted_probabilities = np.take_along_axis(judged.probabilities, order, axis=1).tolist()
    columns = zip(
        records["id"].to_list(),
        understood(records, judged.cases, past),
        order.tolist(),
        sorted_probabilities,
        judged.plausible.sum(axis=1).tolist(),
        _reasons(judged, past),
        _similar_patients(judged.cases, judge),
        strict=True,
    )
    for name, findings, classes, probabilities, plausible, reasons, similar in columns:
        if not any(finding.read_as for finding in findings):
            yield Prediction(name, findings, [], [], [], [], [], NOTHING_RECOGNISED)
            continue
        diagnoses = ranked(past.classes, classes, probabilities)
        reasons.sort(key=lambda reason: reason.probability_without)
        raising = [r for r in reasons if r.probability_without < probabilities[0]]
        lowering = [r for r in reversed(reasons) if r.probability_without > probabilities[0]]
        conformal = [diagnosis.disease for diagnosis in diagnoses[:plausible]]
        yield Prediction(name, findings, diagnoses, conformal, raising, lowering, similar)


def understood(records: pl.DataFrame, cases: Cases, past: Past) -> list[list[Finding]]:
    unseen = zip(cases.unseen.names, cases.unseen.stand_ins.tolist(), strict=True)
    stand_ins = {name: past.symptoms[known] if known >= 0 else None for name, known in unseen}
    findings: list[list[Finding]] = [[] for _ in range(len(records))]
    for record, symptom, status, source, quote in flatten(records["findings"]).rows():
        read_as, placed = stand_ins.get(symptom, symptom), bool(stand_ins.get(symptom))
        findings[record].append(Finding(symptom, status, source, quote, read_as, placed))
    return findings


def _reasons(judged: Judged, past: Past) -> list[list[Reason]]:
    marks, unseen, known = judged.cases.marks, judged.cases.unseen.names, len(past.symptoms)
    if judged.without is None:
        return [[] for _ in range(marks.shape[0])]
    names = (past.symptoms[s] if s < known else unseen[s - known] for s in marks.indices.tolist())
    statuses = map(_STATUSES.__getitem__, (marks.data & MENTIONED).tolist())
    return _by_row(list(map(Reason, names, statuses, judged.without.tolist())), marks.indptr)


def _similar_patients(cases: Cases, judge: Judge) -> list[list[SimilarPatient]]:
    """An unseen wording links to nobody, so its stand-in does that here."""
    past, neighbours = judge.past, judge.link(cases.as_placed())
    linked = neighbours != NOBODY
    patients, own = neighbours[linked], marked(cases.placed, PRESENT)
    shared: sp.csr_array = marked(past.marks[patients], PRESENT).multiply(own[linked.nonzero()[0]])
    names = _by_row([past.symptoms[symptom] for symptom in shared.indices.tolist()], shared.indptr)
    diseases = map(past.classes.__getitem__, past.labels[patients].tolist())
    bounds = np.append(0, linked.sum(axis=1).cumsum())
    return _by_row(list(map(SimilarPatient, diseases, names)), bounds)


def _by_row(cells: list[Any], bounds: Integers) -> list[list[Any]]:
    return [cells[start:end] for start, end in pairwise(bounds.tolist())]
