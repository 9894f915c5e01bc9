"""The SVM baselines: linear, one class against the rest, on the findings."""

from collections.abc import Collection, Sequence

import numpy as np
import polars as pl
import scipy.sparse as sp
from sklearn.model_selection import KFold
from sklearn.svm import LinearSVC

from spkgdiag.common.arrays import Floats, Integers, Mask
from spkgdiag.records.findings import incidence, vocabulary
from spkgdiag.records.schema import STATUSES, Source

PENALTIES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0)
FOLDS = 3


def svm_scores(
    findings: pl.Series,
    sources: Collection[Source],
    training: Mask,
    labels: Integers,
    seeds: Sequence[int],
) -> Floats:
    """Margins [seeds, other records, classes]. C is cross-validated on the training records."""
    symptoms = vocabulary(findings.filter(training))
    features = sp.hstack([incidence(findings, symptoms, s, sources) for s in STATUSES], "csr")
    seen, others = features[training], features[~training]
    penalty = max(PENALTIES, key=lambda penalty: _held_out_hits(seen, labels, penalty))
    fitted = (LinearSVC(C=penalty, random_state=seed).fit(seen, labels) for seed in seeds)
    margins = np.stack([svm.decision_function(others) for svm in fitted]).astype(np.float32)
    return margins if margins.ndim == 3 else np.stack([-margins, margins], axis=2)


def _held_out_hits(features: sp.csr_array, labels: Integers, penalty: float) -> int:
    hits = 0
    for seen, held in KFold(min(FOLDS, len(labels)), shuffle=True, random_state=0).split(labels):
        if len(set(labels[seen])) > 1:
            svm = LinearSVC(C=penalty, random_state=0).fit(features[seen], labels[seen])
            hits += int((svm.predict(features[held]) == labels[held]).sum())
    return hits
