"""From a block of scored records to their predictions."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers, Mask
from spkgdiag.diagnosis.answers import Prediction, Reason, SimilarPatient, ranked
from spkgdiag.diagnosis.inputs import InputReader
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.graph.subgraphs import NOBODY
from spkgdiag.methods.classifier import Classifier
from spkgdiag.records.marks import MENTIONED, PRESENT, STATUS_MARKS, marked

NO_EVIDENCE = "No symptom that the model knows is present, and nothing else that it can go on."
_STATUSES = {bit: status for status, bit in STATUS_MARKS.items()}


@dataclass(frozen=True)
class Scored:
    encoded: EncodedRecords
    probabilities: Floats
    plausible: Mask
    answered: Mask
    without: Floats | None
    """For each cell of the marks, the likeliest disease's probability without it."""


def describe(
    records: pl.DataFrame, scored: Scored, classifier: Classifier, inputs: InputReader
) -> Iterator[Prediction]:
    orders = np.argsort(-scored.probabilities, axis=1, kind="stable")
    sorted_probabilities = np.take_along_axis(scored.probabilities, orders, axis=1).tolist()
    columns = zip(
        records["id"].to_list(),
        inputs.understood(records),
        inputs.notes(records),
        scored.answered.tolist(),
        orders.tolist(),
        sorted_probabilities,
        scored.plausible.sum(axis=1).tolist(),
        _reasons(scored, classifier.tokens.symptoms, inputs.preprocessor.mined),
        _similar_patients(scored.encoded, classifier, inputs.shown),
        strict=True,
    )
    for name, findings, notes, answered, order, probabilities, size, reasons, similar in columns:
        if not answered:
            yield Prediction(name, findings, [], [], [], [], [], NO_EVIDENCE, notes)
            continue
        diagnoses = ranked(classifier.classes, order, probabilities)
        reasons.sort(key=lambda reason: reason.probability_without)
        raising = [r for r in reasons if r.probability_without < probabilities[0]]
        lowering = [r for r in reversed(reasons) if r.probability_without > probabilities[0]]
        conformal = [diagnosis.disease for diagnosis in diagnoses[:size]]
        yield Prediction(
            name, findings, diagnoses, conformal, raising, lowering, similar, None, notes
        )


def _reasons(scored: Scored, symptoms: list[str], mined: frozenset[str]) -> list[list[Reason]]:
    marks = scored.encoded.marks
    if scored.without is None:
        return [[] for _ in range(marks.shape[0])]
    names = map(symptoms.__getitem__, marks.indices.tolist())
    statuses = map(_STATUSES.__getitem__, (marks.data & MENTIONED).tolist())
    reasons = _by_row(list(map(Reason, names, statuses, scored.without.tolist())), marks.indptr)
    return [[r for r in own if r.symptom not in mined] for own in reasons] if mined else reasons


def _similar_patients(
    records: EncodedRecords, classifier: Classifier, shown: Mask
) -> list[list[SimilarPatient]]:
    index, own = classifier.features.index, marked(records.marks, PRESENT)
    neighbours = classifier.features.neighbours(records)
    linked, symptoms = neighbours != NOBODY, classifier.tokens.symptoms
    shared: sp.csr_array = index.symptoms[neighbours[linked]].multiply(own[linked.nonzero()[0]])
    shared.data *= shown[shared.indices]
    shared.eliminate_zeros()
    names = _by_row([symptoms[symptom] for symptom in shared.indices.tolist()], shared.indptr)
    labels = classifier.patients.labels[neighbours[linked]]
    diseases = map(classifier.classes.__getitem__, labels.tolist())
    bounds = np.append(0, linked.sum(axis=1).cumsum())
    return _by_row(list(map(SimilarPatient, diseases, names)), bounds)


def _by_row(cells: list[Any], bounds: Integers) -> list[list[Any]]:
    return [cells[start:end] for start, end in pairwise(bounds.tolist())]
