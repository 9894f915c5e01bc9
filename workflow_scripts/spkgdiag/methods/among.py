"""The chance that a disease is among a visit's diagnoses, as the main one or beside it."""

from collections.abc import Sequence

import numpy as np

from spkgdiag.common.arrays import Floats, Integers

PULL = 0.1
"""Towards the logits as they are. It keeps the slope finite when every record is got right."""


def fit_among(logits: Floats, diagnoses: Integers) -> Floats:
    """The slope and offset that calibrate held-out `logits` [records, diseases] (Platt, 1999)."""
    from scipy.optimize import minimize  # Slow to import, and prediction fits nothing.

    truth, unchanged = np.zeros(logits.shape), np.array([1.0, 0.0])
    np.put_along_axis(truth, diagnoses, 1, axis=1)
    inputs, answers = np.stack([logits.ravel(), np.ones(logits.size)]), truth.ravel()

    def penalised_loss(scale: Floats) -> tuple[float, Floats]:
        scaled, moved = scale @ inputs, scale - unchanged
        loss = np.logaddexp(0, scaled).sum() - scaled @ answers + PULL * moved @ moved / 2
        gradient = inputs @ (_sigmoid(scaled) - answers) + PULL * moved
        return loss / len(logits), gradient / len(logits)

    return np.asarray(minimize(penalised_loss, unchanged, jac=True, method="L-BFGS-B").x)


def chances(logits: Floats, scales: Sequence[Floats]) -> Floats:
    """`logits` are [seeds, records, diseases], and each seed has a scale or none has."""
    slopes, offsets = np.array(scales or [np.array([1.0, 0.0])], np.float32).T[..., None, None]
    return _sigmoid(slopes * logits + offsets)


def at_least(among: Floats, main: Floats) -> Floats:
    """No less than the chance of being the main diagnosis, which the last diseases never were."""
    raised = among.astype(main.dtype)
    raised[..., : main.shape[-1]] = np.maximum(among[..., : main.shape[-1]], main)
    return raised


def _sigmoid(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-logits.clip(min=-80))))
