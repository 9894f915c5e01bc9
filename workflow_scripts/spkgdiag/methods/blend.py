"""Weighing several models, on training records that they did not learn from."""

from collections.abc import Sequence

import numpy as np

from spkgdiag.common.arrays import Floats, Integers, log_softmax

CLEAR_GAIN = 0.08
"""As a share of the loss."""
ENOUGH_A_CLASS = 60


def fit_blend(
    logs: Floats, labels: Integers, usual: Sequence[float] = (1,), pull: float = 1
) -> Floats:
    """The non-negative weights of log-probabilities [models, records, classes] that fit best.
    In doubt, the first models get their `usual` weights and the others none. The `pull` that way
    keeps weights finite when every record is got right."""
    from scipy.optimize import minimize  # Slow to import, and prediction fits nothing.

    first, logs = np.append(usual, np.zeros(len(logs) - len(usual))), logs.astype(np.float64)
    on_truth = logs[:, np.arange(len(labels)), labels].sum(axis=1)

    def penalised_loss(weights: Floats) -> tuple[float, Floats]:
        blended = blend(logs, weights)
        gradient = np.einsum("mnc,nc->m", logs, np.exp(blended)) - on_truth
        away = weights - first
        loss = pull * away @ away / 2 - blended[np.arange(len(labels)), labels].sum()
        return loss / len(labels), (gradient + pull * away) / len(labels)

    best = minimize(penalised_loss, first, jac=True, bounds=[(0, None)] * len(logs))
    return np.asarray(best.x)


def fit_sparing_blend(logs: Floats, labels: Integers, doubtful: int) -> Floats:
    """So many models after the first get a weight only if they clearly lower the loss."""
    if not doubtful:
        return fit_blend(logs, labels)
    trusted = np.delete(np.arange(len(logs)), slice(1, 1 + doubtful))
    both = np.stack([fit_blend(logs, labels), np.zeros(len(logs))])
    both[1, trusted] = fit_blend(logs[trusted], labels)
    full, spare = (-blend(logs, each)[np.arange(len(labels)), labels].mean() for each in both)
    return np.asarray(both[0] if full < (1 - CLEAR_GAIN) * spare else both[1])


def fit_guessing_blend(logs: Floats, labels: Integers) -> Floats:
    """The last model has learnt from unlabelled records. Few labels a class are a poor guide to
    blending, so the others get a say only as the labels grow."""
    a_class = len(labels) / logs.shape[2]
    usual = [0] * (len(logs) - 1) + [1]
    return fit_blend(logs, labels, usual, pull=1 + (ENOUGH_A_CLASS / a_class) ** 3)


def blend(logs: Floats, weights: Floats) -> Floats:
    """Log-probabilities [records, classes]."""
    return log_softmax(np.einsum("m,mnc->nc", weights.astype(logs.dtype), logs))


def mean_over_seeds(logs: Floats) -> Floats:
    """The log of the mean probability: [seeds, records, classes] -> [records, classes]."""
    highest = logs.max(axis=0)
    return np.asarray(highest + np.log(np.exp(logs - highest).mean(axis=0)))
