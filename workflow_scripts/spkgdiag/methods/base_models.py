"""The simple models that the tuned recipe blends with its networks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers, log_softmax
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.features.tokens import TokenSpace
from spkgdiag.methods.ridge import has_ridge_on_numbers
from spkgdiag.methods.training_patients import TrainingPatients, class_counts
from spkgdiag.nn.recipes import Recipe
from spkgdiag.records.history import EARLIER_DIAGNOSES
from spkgdiag.records.marks import MENTIONED, PRESENT, marked

BAYES_SMOOTHINGS, TWIN_SMOOTHING = (0.02, 0.5), 0.5


class Bayes:
    """Bernoulli naive Bayes on present symptoms. Importing scikit-learn's would add half again to
    the time that `spkgdiag predict` takes."""

    def __init__(self, marks: sp.csr_array, labels: Integers, classes: int) -> None:
        counts = class_counts(marked(marks, PRESENT), labels, classes)
        sizes, is_known = np.bincount(labels, None, classes), counts.any(axis=1, keepdims=True)
        smoothing = np.array(BAYES_SMOOTHINGS)[:, None, None]
        rates = (counts + smoothing) / (sizes + 2 * smoothing)
        yes, no = np.log(rates) * is_known, np.log1p(-rates) * is_known
        self._weights = yes - no
        self._biases = no.sum(axis=1, keepdims=True) + np.log(sizes + smoothing)

    def log_proba(self, marks: sp.csr_array) -> Floats:
        """[smoothings, records, classes]"""
        present = marked(marks, PRESENT)
        logits = np.stack([present @ weights for weights in self._weights]) + self._biases
        return log_softmax(logits.astype(np.float32))


class Twins:
    """The diagnoses of the training patients who have the very same findings as a record."""

    def __init__(self, marks: sp.csr_array, labels: Integers, classes: int) -> None:
        self._digests, sets = np.unique(_digests(marks), return_inverse=True)
        # The last row stays empty, for a record that has no twin.
        cells = np.ones(len(labels), np.float32), (sets, labels)
        self._counts = sp.csr_array(cells, (len(self._digests) + 1, classes))

    def log_proba(self, marks: sp.csr_array) -> Floats:
        """[1, records, classes]. Without a twin they are all equal."""
        digests = _digests(marks)
        first, end = (np.searchsorted(self._digests, digests, side) for side in ("left", "right"))
        counts = self._counts[np.where(first < end, first, len(self._digests))].toarray()
        return log_softmax(np.log(counts + TWIN_SMOOTHING))[None]


@dataclass(frozen=True)
class BaseModels:
    """Those that a recipe asks for. All but the ridges are made again when first needed."""

    recipe: Recipe
    patients: TrainingPatients
    tokens: TokenSpace
    folds: Integers
    ridges: Floats

    def log_proba(self, records: EncodedRecords) -> list[Floats]:
        """For each model, [records, classes], up to a constant a record. A training record's come
        from the other folds."""
        if not self.recipe.blends:
            return []
        recurring = [(records.terms @ votes).toarray() for votes in self._recurrences]
        if not records.are_training:
            return [*self._of(records, self._on_all, self._mean_ridges), *recurring]
        held = [np.flatnonzero(self.folds[records.own] == f) for f in range(self.recipe.folds)]
        ridges = ([ridge[fold] for ridge in self.ridges] for fold in range(len(held)))
        parts = map(self._of, (records[rows] for rows in held), self._without_fold, ridges)
        in_order = np.concatenate(list(parts), axis=1)[:, np.argsort(np.concatenate(held))]
        return [*in_order, *recurring]

    @property
    def partial(self) -> int:
        """Where there are numbers, how many of the first models read only them or only findings."""
        recipe, records = self.recipe, len(self.patients.labelled)
        on_numbers = recipe.ridge and has_ridge_on_numbers(self.tokens, records)
        on_findings = len(BAYES_SMOOTHINGS) * recipe.naive_bayes + recipe.twins
        return on_findings + on_numbers if self.tokens.scales else 0

    def _of(
        self, records: EncodedRecords, models: list[Bayes | Twins], ridges: list[Floats]
    ) -> Floats:
        logs = [model.log_proba(records.marks) for model in models]
        if ridges:
            tokens = self.tokens.matrix(records)
            logs.append(np.stack([tokens @ ridge for ridge in ridges]))
        none = np.zeros((0, len(records), len(self.patients.classes)), np.float32)
        return np.concatenate([none, *logs])

    @cached_property
    def _mean_ridges(self) -> list[Floats]:
        return [ridge.mean(axis=0) for ridge in self.ridges]

    @cached_property
    def _recurrences(self) -> list[sp.csr_array]:
        """Tokens by classes: an earlier diagnosis votes for itself. One weight then says how often
        diseases come back, which the networks must learn for each disease apart."""
        classes, votes = self.patients.classes, []
        for kind in EARLIER_DIAGNOSES:
            tokens = self.tokens.count_pairs([kind + name for name in classes])
            votes += [tokens.T.tocsr()] * bool(tokens.nnz)
        return votes

    @cached_property
    def _on_all(self) -> list[Bayes | Twins]:
        return self._fit(self.patients.labelled)

    @cached_property
    def _without_fold(self) -> list[list[Bayes | Twins]]:
        rows = self.patients.labelled
        return [self._fit(rows[self.folds[rows] != fold]) for fold in range(self.recipe.folds)]

    def _fit(self, seen: Integers) -> list[Bayes | Twins]:
        given = self.patients.marks[seen], self.patients.labels[seen], len(self.patients.classes)
        models: list[Bayes | Twins] = [Bayes(*given)] if self.recipe.naive_bayes else []
        return [*models, Twins(*given)] if self.recipe.twins else models


def _digests(marks: sp.csr_array) -> Integers:
    """For each record, a sum of random 64-bit numbers: one for each symptom, times its status."""
    numbers = np.random.default_rng(0).integers(2**63, size=marks.shape[1])
    sums = np.append(0, numbers[marks.indices] * (marks.data & MENTIONED)).cumsum()
    return np.asarray(np.diff(sums[marks.indptr]))
