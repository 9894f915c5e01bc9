"""Probabilities that mean what they say, and sets that hold the true disease."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Floats, Integers, Mask, log_softmax
from spkgdiag.methods.blend import fit_blend
from spkgdiag.methods.classifier import Classifier

COVERAGE = 0.9
RECORDS_TO_CALIBRATE_ON = 10_000


@dataclass(frozen=True)
class Calibration:
    sharpness: float
    """Multiplies the log-probabilities: one over the temperature."""
    least: float
    """The probability that puts a disease in the conformal set."""

    @classmethod
    def fit(cls, logs: Floats, labels: Integers, already_scaled: bool = False) -> "Calibration":
        """On held-out log-probabilities of training records."""
        sharpness = 1.0 if already_scaled else float(fit_blend(logs[None], labels)[0])
        on_truth = cls(sharpness, 0).probabilities(logs)[np.arange(len(labels)), labels]
        missed = len(labels) - math.ceil((len(labels) + 1) * COVERAGE)
        return cls(sharpness, float(np.sort(on_truth)[missed]) if missed >= 0 else 0.0)

    def probabilities(self, logs: Floats) -> Floats:
        return np.exp(log_softmax(self.sharpness * logs.astype(np.float64)))

    def plausible(self, probabilities: Floats) -> Mask:
        """The conformal sets. Each has at least the likeliest disease."""
        bar: Floats = probabilities.max(axis=1, keepdims=True).clip(max=self.least)
        return probabilities >= bar


def calibrate(
    cross_fitted: Classifier, training: pl.DataFrame, already_scaled: bool
) -> tuple[Calibration, Calibration | None]:
    """For records like those in training and, if those all have text, for records without."""
    rows = np.random.default_rng(0).permutation(len(training))[:RECORDS_TO_CALIBRATE_ON]
    drawn, labels, tokens = training[rows], cross_fitted.patients.labels[rows], cross_fitted.tokens
    logs = cross_fitted.log_proba(tokens.encode(drawn, rows))
    calibration = Calibration.fit(logs, labels, already_scaled)
    if not tokens.reads_wording or training["text"].has_nulls():
        return calibration, None
    wordless = tokens.encode(drawn.with_columns(text=pl.lit(None, pl.String)), rows)
    return calibration, Calibration.fit(cross_fitted.log_proba(wordless), labels)
