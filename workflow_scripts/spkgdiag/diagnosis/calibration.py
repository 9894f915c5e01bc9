"""Probabilities that mean what they say, and sets that hold the true disease."""

import math
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from spkgdiag.common.arrays import UNLABELLED, Floats, Integers, Mask, log_softmax, sample
from spkgdiag.diagnosis.familiarity import Familiarity, Signals
from spkgdiag.methods.blend import fit_blend
from spkgdiag.methods.classifier import Classifier
from spkgdiag.methods.few_labels.guessers import PULL_TO_USUAL, USUAL_SHARPNESS

COVERAGE = 0.9
RECORDS_TO_CALIBRATE_ON = 10_000
LONG_SET, SHORT_SET = 100, 10
"""Mean sizes. Where that coverage needs long sets, or half of many classes, they are made short."""
CLEAR_EVIDENCE = 8
"""The log-likelihood that a second sharpness must gain. Chance gives that once in thousands."""


@dataclass(frozen=True)
class Calibration:
    sharpness: float
    """Multiplies the log-probabilities: one over the temperature."""
    least: float
    """The probability that puts a disease in the conformal set."""
    coverage: float = COVERAGE
    """How often the sets hold the true disease."""
    familiarity: Familiarity | None = None
    when_sure: float | None = None
    """If set, the sharpness moves to this as the highest probability goes from 0 to 1."""

    @classmethod
    def fit(
        cls, logs: Floats, labels: Integers, already_scaled: bool = False, lost: Mask | bool = False
    ) -> "Calibration":
        """On held-out log-probabilities of training records. No set can cover those `lost`."""
        return cls._scaled(logs, labels, already_scaled).with_sets(logs, labels, lost)

    @classmethod
    def on_few_labels(
        cls, logs: Floats, labels: Integers, is_alone: Mask, lost: Mask
    ) -> "Calibration":
        """Some of the records are `UNLABELLED`. The others may have been chosen for being typical,
        so the sets must also cover the unlabelled by the model's own reckoning."""
        known, sharpness = labels != UNLABELLED, USUAL_SHARPNESS
        if (telling := known & ~is_alone).any():
            given = logs[None, telling], labels[telling], [USUAL_SHARPNESS], PULL_TO_USUAL
            sharpness = max(float(fit_blend(*given)[0]), 0.1)
        fitted = cls(sharpness, 0).with_sets(logs[known], labels[known], lost[known])
        if fitted.coverage < COVERAGE or known.all():
            return fitted
        chances = np.sort(fitted.probabilities(logs[~known]), axis=None)
        least = chances[np.searchsorted(chances.cumsum(), (1 - COVERAGE) * (~known).sum())]
        return replace(fitted, least=min(fitted.least, float(least)))

    def with_sets(self, logs: Floats, labels: Integers, lost: Mask | bool) -> "Calibration":
        chances, (records, classes) = self.probabilities(logs), logs.shape
        on_truth = np.where(lost, -1, chances[np.arange(records), labels])
        missed = records - math.ceil((records + 1) * COVERAGE)
        least = float(np.sort(on_truth)[missed]) if missed >= 0 else 0.0
        size = (chances >= least).sum() / records
        if classes <= 2 * SHORT_SET or size <= min(classes / 2, LONG_SET):
            coverage = min(COVERAGE, float((on_truth >= 0).mean()))
            return replace(self, least=max(least, 0), coverage=coverage)
        least = float(np.quantile(chances, 1 - SHORT_SET / classes))
        return replace(self, least=least, coverage=round(float((on_truth >= least).mean()), 2))

    @classmethod
    def _scaled(cls, logs: Floats, labels: Integers, already_scaled: bool) -> "Calibration":
        """With many classes, one sharpness is set by the unsure and overstates the sure."""
        plain = cls(1.0 if already_scaled else float(fit_blend(logs[None], labels)[0]), 0)
        sure = _sureness(logs)
        parts = np.stack([(1 - sure) * logs, sure * logs])
        unsure, when_sure = fit_blend(parts, labels, usual=(1, 1)).clip(min=0.01).tolist()
        sliding, cells = cls(unsure, 0, when_sure=when_sure), (np.arange(len(logs)), labels)
        gain = (sliding._sharpened(logs)[cells] - plain._sharpened(logs)[cells]).sum()
        return sliding if gain > CLEAR_EVIDENCE else plain

    def probabilities(self, logs: Floats) -> Floats:
        return np.exp(self._sharpened(logs))

    def _sharpened(self, logs: Floats) -> Floats:
        sharpness: Floats | float = self.sharpness
        if self.when_sure is not None:
            sharpness = self.sharpness + (self.when_sure - self.sharpness) * _sureness(logs)
        return log_softmax(sharpness * logs.astype(np.float64))

    def plausible(self, probabilities: Floats) -> Mask:
        """The conformal sets. Each has at least the likeliest disease."""
        bar: Floats = probabilities.max(axis=1, keepdims=True).clip(max=self.least)
        return probabilities >= bar

    def unfamiliar(self, signs: Floats) -> Mask:
        return self.familiarity.flags(signs) if self.familiarity else np.zeros(signs.shape[1], bool)


def _sureness(logs: Floats) -> Floats:
    return np.asarray(np.exp(log_softmax(logs).max(axis=1, keepdims=True)))


def calibrate(
    cross_fitted: Classifier, training: pl.DataFrame, already_scaled: bool
) -> tuple[Calibration, Calibration | None]:
    """For records like those in training and, if those all have text, for records without."""
    labels, classes = cross_fitted.patients.labels, len(cross_fitted.classes)
    kinds = map(np.flatnonzero, (labels != UNLABELLED, labels == UNLABELLED))
    samples = [own[sample(len(own), RECORDS_TO_CALIBRATE_ON, classes)] for own in kinds]
    rows = np.concatenate(samples)
    drawn = training[rows]
    calibration = _calibrated(cross_fitted, drawn, rows, already_scaled)
    if not cross_fitted.tokens.reads_wording or training["text"].has_nulls():
        return calibration, None
    wordless = drawn.with_columns(text=pl.lit(None, pl.String))
    return calibration, _calibrated(cross_fitted, wordless, rows, already_scaled=False)


def _calibrated(
    classifier: Classifier, records: pl.DataFrame, rows: Integers, already_scaled: bool
) -> Calibration:
    encoded = classifier.tokens.encode(records, rows)
    encoded = replace(encoded, neighbours=classifier.features.index.neighbours[rows])
    scores = classifier.scores(encoded)
    signs = Signals(classifier).of(encoded, scores, records["unshared"].to_numpy())
    familiarity = Familiarity.fit(signs)
    # An unfamiliar patient gets no set, so the others' sets must make up for that.
    # A class of one patient stands for the diseases that training lacks.
    is_alone, labels = classifier.patients.is_alone[rows], classifier.patients.labels[rows]
    lost = is_alone | (familiarity.flags(signs) if familiarity else False)
    if classifier.guessers:
        fitted = Calibration.on_few_labels(scores.logs, labels, is_alone, lost)
    else:
        known = labels != UNLABELLED
        fitted = Calibration.fit(scores.logs[known], labels[known], already_scaled, lost[known])
    return replace(fitted, familiarity=familiarity)
