"""Three linear models that learn from the unlabelled patients too, and their mixture.

Ridge regression on the linked view makes the first guesses. Naive Bayes on the tokens refines them
by expectation-maximisation, and naive Bayes on the symptoms refines those.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import (
    UNLABELLED,
    Floats,
    Integers,
    Mask,
    log_softmax,
    sample,
    within_cells,
)
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.methods.few_labels.shares import Shares
from spkgdiag.methods.few_labels.views import AXES_A_CLASS, Axes, Viewer, Views
from spkgdiag.methods.training_patients import class_counts

RECORDS_TO_GUESS, MOST_LABELLED = 20_000, 0.9
PENALTY, SHARPNESS = 1, 8
GUESSES_A_LABEL = 4
"""Together, the guesses weigh at most so many times as much as the labels."""
ROUNDS = 8
TOKEN_SMOOTHING, SYMPTOM_SMOOTHING = 0.1, 0.05
USUAL_MIXTURE, TRUST = np.array([0.42, 0.42, 0.16]), 8
"""The weights that few labels leave as they are, and how many labels they count for."""
LEAST_CHANCE = 1e-6
USUAL_SHARPNESS, PULL_TO_USUAL = 0.7, 10
"""Models that learn from their own guesses are too sure. Few labels move this only a little."""


@dataclass(frozen=True)
class Guessers:
    weights: Sequence[Floats]
    """For each view, [fits, features, classes] with the offsets as a last feature. Each fit skips
    one fold, but for the last, which learns from all."""
    mixture: Floats

    def log_proba(self, views: Views, folds: Integers | None = None) -> Floats:
        """[records, classes]. Training records come with their `folds`."""
        mixed = np.einsum("m,mnc->nc", self.mixture, self.chances(views, folds))
        return np.asarray(np.log(mixed + LEAST_CHANCE / mixed.shape[1]))

    def likeliest(self, symptoms: sp.csr_array) -> Integers:
        """Each record's class, by its present symptoms alone."""
        size = within_cells(symptoms.shape[0], self.weights[-1].shape[2])
        blocks = (symptoms[start : start + size] for start in range(0, symptoms.shape[0], size))
        return np.concatenate([_logits(b, self.weights[-1][-1]).argmax(axis=1) for b in blocks])

    def chances(self, views: Views, folds: Integers | None) -> Floats:
        """[models, records, classes]"""
        pairs = list(zip(views, self.weights, strict=True))
        if folds is None:
            return np.exp(log_softmax(np.stack([_logits(view, own[-1]) for view, own in pairs])))
        logits = np.empty((len(pairs), len(folds), self.weights[0].shape[2]), np.float32)
        for fold in np.unique(folds):
            held = folds == fold
            logits[:, held] = [_logits(view[held], own[fold]) for view, own in pairs]
        return np.exp(log_softmax(logits))


def are_worth_fitting(labelled: int, records: int) -> bool:
    """Not where the labels far outnumber the guesses, or would outnumber those in a sample."""
    return labelled <= min(MOST_LABELLED * records, RECORDS_TO_GUESS)


def fit_guessers(
    viewer: Viewer, training: EncodedRecords, labels: Integers, folds: Integers, count: int
) -> Guessers:
    """`count` is of the folds. They guess at a sample, so more records take no more time."""
    classes, labelled = int(labels.max()) + 1, np.flatnonzero(labels != UNLABELLED)
    drawn = np.sort(sample(len(labels), RECORDS_TO_GUESS, classes))
    known, pool = viewer.views(training[labelled]), viewer.views(training[drawn])
    axes = Axes.fit(pool.linked, AXES_A_CLASS * classes)
    fits = []
    for fold in range(count + 1):
        taught, seen = folds[labelled] != fold, folds[drawn] != fold
        if not (taught.any() and seen.any()):  # One patient has every label.
            taught[:] = seen[:] = True
        lesson = _Lesson(
            Views(*(view[taught] for view in known)),
            labels[labelled[taught]],
            Views(*(view[seen] for view in pool)),
            labels[drawn[seen]] == UNLABELLED,
            classes,
        )
        fits.append(lesson.learn(axes))
    weights = [np.stack(own, dtype=np.float32) for own in zip(*fits, strict=True)]
    rows = sample(len(labelled), RECORDS_TO_GUESS, classes)
    held_out = Guessers(weights, USUAL_MIXTURE).chances(
        Views(*(view[rows] for view in known)), folds[labelled[rows]]
    )
    return Guessers(weights, _mixture(held_out[:, np.arange(len(rows)), labels[labelled[rows]]]))


@dataclass(frozen=True)
class _Lesson:
    known: Views
    labels: Integers
    pool: Views
    """A sample of all the records. Their classes are held to the shares."""
    is_guessed: Mask
    classes: int

    def learn(self, axes: Axes) -> list[Floats]:
        sizes = np.bincount(self.labels, minlength=self.classes)
        shares, ridge = Shares.of(sizes), self._ridge(axes)
        guesses, offsets = shares.balanced(_logits(self.pool.linked, ridge))
        ridge[-1] += offsets
        weight = min(1, GUESSES_A_LABEL * len(self.labels) / max(self.is_guessed.sum(), 1))
        trust, models = np.float32(weight) * self.is_guessed[:, None], [ridge]
        uses = self.pool.tokens.mean(axis=0)[:, None]
        smoothings = TOKEN_SMOOTHING * (1 + uses / uses.mean()) / 2, SYMPTOM_SMOOTHING
        steps = self.known[1:], self.pool[1:], (_multinomial, _bernoulli), smoothings
        for known, pool, bayes, smoothing in zip(*steps, strict=True):
            certain = class_counts(known, self.labels, self.classes).astype(np.float32) + smoothing
            squares = pool.power(2)
            for _ in range(ROUNDS):
                guesses *= trust
                counts = certain + pool.T @ guesses
                weights = bayes(counts, sizes + guesses.sum(axis=0))
                # To first order, what a record's own guess adds. Rare words would lock that in.
                own = guesses * (squares @ (1 / counts))
                guesses, offsets = shares.balanced(_logits(pool, weights) - own)
            weights[-1] += offsets
            models.append(weights)
        return models

    def _ridge(self, axes: Axes) -> Floats:
        places = axes.of(self.known.linked)
        places /= (spread := np.sqrt((places**2).sum(axis=1).mean()).clip(min=1e-6))
        gram = places.T @ places + PENALTY * np.eye(places.shape[1], dtype=np.float32)
        sums = class_counts(sp.csr_array(places), self.labels, self.classes)
        slopes = SHARPNESS / spread * np.linalg.solve(gram, sums)
        return np.vstack([axes.directions @ slopes, -axes.origin @ slopes], dtype=np.float32)


def _multinomial(counts: Floats, sizes: Floats) -> Floats:
    return np.vstack([np.log(counts / counts.sum(axis=0)), 0 * sizes], dtype=np.float32)


def _bernoulli(counts: Floats, sizes: Floats) -> Floats:
    rates = counts / (sizes + 2 * SYMPTOM_SMOOTHING)
    silence = np.log1p(-rates.clip(max=1 - 1e-6))
    return np.vstack([np.log(rates) - silence, silence.sum(axis=0)], dtype=np.float32)


def _logits(view: sp.csr_array, weights: Floats) -> Floats:
    return np.asarray(view @ weights[:-1] + weights[-1])


def _mixture(on_truth: Floats) -> Floats:
    """From each model's held-out chance of each true class, by expectation-maximisation."""
    mixture = USUAL_MIXTURE
    for _ in range(50):
        credit = mixture[:, None] * (on_truth + LEAST_CHANCE)
        mixture = TRUST * USUAL_MIXTURE + (credit / credit.sum(axis=0)).sum(axis=1)
        mixture /= mixture.sum()
    return mixture.astype(np.float32)
