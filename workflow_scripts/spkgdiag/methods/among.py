"""The chance that a disease is among a visit's diagnoses, as the main one or beside it."""

from collections.abc import Sequence

import numpy as np

from spkgdiag.common.arrays import Floats, Integers


def fit_beside(logits: Floats, diagnoses: Integers) -> Floats:
    """A slope and an offset that turn held-out `logits` [records, diseases] into the chance of
    being a further diagnosis, for a disease that is not the main one."""
    from scipy.optimize import minimize  # Slow to import, and prediction fits nothing.

    rows, truth = np.arange(len(logits))[:, None], np.zeros(logits.shape)
    counted = np.ones(logits.shape, bool)
    truth[rows, diagnoses], counted[rows, diagnoses[:, :1]] = 1, False
    inputs, truth = np.stack([logits[counted], np.ones(counted.sum())]), truth[counted]

    def penalised_loss(scale: Floats) -> tuple[float, Floats]:
        scaled, pull = scale @ inputs, scale - [1, 0]
        loss = np.logaddexp(0, scaled).sum() - scaled @ truth + pull @ pull / 20
        return loss / len(rows), (inputs @ (_sigmoid(scaled) - truth) + pull / 10) / len(rows)

    return np.asarray(minimize(penalised_loss, np.array([1.0, 0.0]), jac=True, method="L-BFGS-B").x)


def beside(logits: Floats, scales: Sequence[Floats]) -> Floats:
    """`logits` are [seeds, records, diseases], and each seed has a scale or none has."""
    slopes, offsets = np.array(scales or [np.array([1.0, 0.0])], np.float32).T[..., None, None]
    return _sigmoid(slopes * logits + offsets)


def among(main: Floats, beside: Floats) -> Floats:
    """The last diseases of `beside` were never a main diagnosis, so `main` lacks them."""
    chances = beside.astype(main.dtype)
    chances[..., : main.shape[-1]] += main * (1 - chances[..., : main.shape[-1]])
    return chances


def _sigmoid(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-logits.clip(min=-80))))
