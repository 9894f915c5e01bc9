"""Probabilities that mean what they say, and sets that hold the true disease."""

import math
from dataclasses import dataclass

import numpy as np

from spkgdiag.common.arrays import Floats, Integers, Mask
from spkgdiag.models.blend import fit_blend, normalised

COVERAGE = 0.9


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
        return np.exp(normalised(self.sharpness * logs.astype(np.float64)))

    def plausible(self, probabilities: Floats) -> Mask:
        """The conformal sets. Each has at least the likeliest disease."""
        bar: Floats = probabilities.max(axis=1, keepdims=True).clip(max=self.least)
        return probabilities >= bar
