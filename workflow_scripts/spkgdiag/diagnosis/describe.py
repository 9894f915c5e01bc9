"""From a block of scored records to their predictions."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Integers, Mask
from spkgdiag.diagnosis.answers import (
    Diagnosis,
    Prediction,
    Reason,
    ReasonKind,
    SimilarPatient,
    ranked,
)
from spkgdiag.diagnosis.inputs import InputReader
from spkgdiag.diagnosis.scoring import Scored
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.graph.subgraphs import NOBODY
from spkgdiag.methods.classifier import Classifier
from spkgdiag.records.history import HISTORY
from spkgdiag.records.marks import MENTIONED, PRESENT, STATUS_MARKS, marked

NO_EVIDENCE = "No symptom that the model knows is present, and nothing else that it can go on."
NO_CHANGE = 1e-6
"""Less is the noise of arithmetic."""
_STATUSES = {bit: status for status, bit in STATUS_MARKS.items()}


def describe(
    records: pl.DataFrame,
    scored: Scored,
    classifier: Classifier,
    inputs: InputReader,
    top: int | None,
) -> Iterator[Prediction]:
    columns = zip(
        records["id"].to_list(),
        inputs.understood(records),
        scored.answered.tolist(),
        _diagnoses(scored, classifier.patients.diseases, top),
        _reasons(scored, classifier.tokens.symptoms, inputs),
        _similar_patients(scored.encoded, classifier, inputs.shown),
        inputs.notes(records),
        scored.unfamiliar.tolist(),
        scored.coverage.tolist(),
        strict=True,
    )
    for name, findings, answered, (diagnoses, conformal), reasons, similar, *cautions in columns:
        if not answered:
            yield Prediction(name, findings, [], [], [], [], [], NO_EVIDENCE, *cautions)
            continue
        stated = diagnoses[0].probability
        reasons.sort(key=lambda reason: reason.probability_without)
        raising = [r for r in reasons if r.probability_without < stated - NO_CHANGE]
        lowering = [r for r in reversed(reasons) if r.probability_without > stated + NO_CHANGE]
        yield Prediction(
            name, findings, diagnoses, conformal, raising, lowering, similar, None, *cautions
        )


def _diagnoses(
    scored: Scored, diseases: list[str], top: int | None
) -> Iterator[tuple[list[Diagnosis], list[str]]]:
    """Each record's, and its conformal set. The `top` are those likeliest to be the main one,
    with those likeliest to be among them."""
    never_main = len(diseases) - scored.probabilities.shape[1]
    main = np.pad(scored.probabilities, ((0, 0), (0, never_main)))
    chances = [main] if scored.among is None else [main, scored.among]
    orders, sizes = np.argsort(-main, axis=1, kind="stable"), scored.plausible.sum(axis=1).tolist()
    ordered = [np.take_along_axis(each, orders, axis=1) for each in chances]
    is_shown = np.ones(main.shape, bool)
    if top and top < len(diseases):
        is_shown[:, top:] = False
        likeliest_among = np.argsort(-ordered[-1], axis=1, kind="stable")[:, :top]
        np.put_along_axis(is_shown, likeliest_among, True, axis=1)
    bounds = np.append(0, is_shown.sum(axis=1).cumsum())
    cells = ranked(diseases, *(each[is_shown].tolist() for each in (orders, *ordered)))
    sets = orders[:, : max(sizes)].tolist()
    for own, order, size in zip(_by_row(cells, bounds), sets, sizes, strict=True):
        yield own, [diseases[number] for number in order[:size]]


def _reasons(scored: Scored, symptoms: list[str], inputs: InputReader) -> list[list[Reason]]:
    marks, mined, without = scored.encoded.marks, inputs.preprocessor.mined, scored.without.tolist()
    if scored.removals is None:
        return [[] for _ in range(marks.shape[0])]
    names = map(symptoms.__getitem__, marks.indices.tolist())
    statuses = map(_STATUSES.__getitem__, (marks.data & MENTIONED).tolist())
    reasons = _by_row(list(map(Reason, names, statuses, without)), marks.indptr)
    if mined:
        reasons = [[reason for reason in own if reason.symptom not in mined] for own in reasons]
    holders, pairs = scored.removals.origins[marks.nnz :].tolist(), scored.removals.extras
    for record, pair, left in zip(holders, pairs, without[marks.nnz :], strict=True):
        kind: ReasonKind = "history" if pair.startswith(HISTORY) else "extra"
        reasons[record].append(Reason(inputs.extras.name(pair), "present", left, kind))
    return reasons


def _similar_patients(
    records: EncodedRecords, classifier: Classifier, shown: Mask
) -> list[list[SimilarPatient]]:
    """Only those with a diagnosis."""
    index, own = classifier.features.index, marked(records.marks, PRESENT)
    neighbours = classifier.diagnosed_neighbours(records)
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
