"""Whether a patient is unlike those in training, and may have a disease that the model lacks."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers, Mask
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.graph.subgraphs import NOBODY
from spkgdiag.methods.classifier import Classifier, Scores
from spkgdiag.methods.training_patients import class_counts, class_sizes
from spkgdiag.records.findings import count_present, flatten
from spkgdiag.records.marks import PRESENT, marked, owners

FALSE_ALARMS = 0.04
"""The share of training patients who would be flagged, had they been new."""
QUANTILES = 256
SMOOTHING = 0.05


@dataclass(frozen=True)
class Signals:
    """Four signs of a stranger. A training record's come from other patients alone."""

    classifier: Classifier

    def of(self, records: EncodedRecords, scores: Scores, unseen: Integers) -> Floats:
        """[signs, records], the higher the stranger. `unseen` counts each one's present symptoms
        that the model has no name for."""
        present = marked(records.marks, PRESENT)
        similarity = self._similarity(records, present, unseen)
        surprise = self._surprise(records, present, scores.logs.argmax(axis=1), unseen)
        signs = np.stack([-similarity, surprise, unseen, -scores.confidence], dtype=np.float64)
        return signs.round(4)  # So that equal records tie whatever their batch.

    def _similarity(
        self, records: EncodedRecords, present: sp.csr_array, unseen: Integers
    ) -> Floats:
        """The cosine with the most alike neighbour in the graph. Rare symptoms weigh more."""
        neighbours = self.classifier.features.neighbours(records)
        groups = self.classifier.patients.groups
        is_other = neighbours != NOBODY
        if records.are_training:
            is_other &= groups[neighbours] != groups[records.own][:, None]
        rows, weights = is_other.nonzero()[0], self._weights
        theirs = self.classifier.features.index.symptoms[neighbours[is_other]]
        own = present @ weights + unseen * math.log1p(len(groups)) ** 2
        cosines = np.zeros(neighbours.shape)
        cosines[is_other] = (
            (theirs * present[rows]) @ weights / np.sqrt(own[rows] * (theirs @ weights))
        )
        return np.asarray(cosines.max(axis=1))

    def _surprise(
        self, records: EncodedRecords, present: sp.csr_array, likeliest: Integers, unseen: Integers
    ) -> Floats:
        """Of the symptom that the likeliest disease explains least."""
        rows, classifier = owners(present), self.classifier
        cells = present.indices, likeliest[rows]
        seen = self._share * self._counts[cells]
        if records.are_training:
            folds = classifier.folds[records.own[rows]]
            for fold in np.unique(folds):
                seen[folds == fold] = self._count(classifier.folds != fold)[cells][folds == fold]
        labels, classes = classifier.patients.labels, len(classifier.classes)
        sizes = self._share * class_sizes(labels, classes)[likeliest]
        fewest = np.where(unseen > 0, 0, sizes)
        np.minimum.at(fewest, rows, seen)
        return np.asarray(np.log((sizes + SMOOTHING) / (fewest + SMOOTHING)))

    def _count(self, seen: Mask | slice) -> Floats:
        patients, symptoms = self.classifier.patients, self.classifier.features.index.symptoms
        return class_counts(symptoms[seen], patients.labels[seen], len(patients.classes))

    @cached_property
    def _counts(self) -> Floats:
        return self._count(slice(None))

    @property
    def _share(self) -> float:
        """Of the training records, which one of them is judged by."""
        return 1 - 1 / self.classifier.held_out_folds

    @cached_property
    def _weights(self) -> Floats:
        symptoms = self.classifier.features.index.symptoms
        return np.asarray(np.log1p(symptoms.shape[0] / (1 + symptoms.sum(axis=0))) ** 2)


@dataclass(frozen=True)
class Familiarity:
    """Each sign becomes the share of training patients who show it as strongly. A patient is
    unfamiliar where the product of those shares is small enough (Fisher's method)."""

    quantiles: list[list[float]]
    threshold: float

    @classmethod
    def fit(cls, signs: Floats) -> "Familiarity | None":
        """None on too few records to tell."""
        if (flagged := math.floor(FALSE_ALARMS * (signs.shape[1] + 1))) < 1:
            return None
        places = np.linspace(0, 1, min(QUANTILES, signs.shape[1]))
        quantiles = np.quantile(signs, places, axis=1, method="nearest").T.tolist()
        return cls(quantiles, float(np.sort(cls(quantiles, 0)._strangeness(signs))[-flagged]))

    def flags(self, signs: Floats) -> Mask:
        return self._strangeness(signs) > self.threshold + 1e-9

    def _strangeness(self, signs: Floats) -> Floats:
        below = np.array(list(map(np.searchsorted, self._quantiles, signs)))
        return np.asarray(-np.log1p(-below / (self._quantiles.shape[1] + 1)).sum(axis=0))

    @cached_property
    def _quantiles(self) -> Floats:
        return np.array(self.quantiles)


def unseen_symptoms(records: pl.DataFrame, marks: sp.csr_array) -> Integers:
    """How many of each record's present symptoms its `marks` lack."""
    if marks.nnz == len(flatten(records["findings"])):
        return np.zeros(len(records), np.int64)
    return np.asarray(count_present(records["findings"]) - np.diff(marked(marks, PRESENT).indptr))
