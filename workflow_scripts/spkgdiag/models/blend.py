"""Weighing the network against simpler opinions, on training records that it did not learn from."""

import numpy as np

from spkgdiag.common.arrays import Floats, Integers


def fit_blend(opinions: Floats, labels: Integers) -> Floats:
    """The non-negative weights of log-probabilities [opinions, records, classes] that fit best."""
    from scipy.optimize import minimize  # Slow to import, and prediction fits nothing.

    first, opinions = np.eye(len(opinions))[0], opinions.astype(np.float64)
    on_truth = opinions[:, np.arange(len(labels)), labels].sum(axis=1)

    def penalised_loss(weights: Floats) -> tuple[float, Floats]:
        blended = blend(opinions, weights)
        gradient = np.einsum("onc,nc->o", opinions, np.exp(blended)) - on_truth
        # The pull to the network alone keeps weights finite when every record is got right.
        pull = weights - first
        loss = pull @ pull / 2 - blended[np.arange(len(labels)), labels].sum()
        return loss / len(labels), (gradient + pull) / len(labels)

    best = minimize(penalised_loss, first, jac=True, bounds=[(0, None)] * len(opinions))
    return np.asarray(best.x)


def blend(opinions: Floats, weights: Floats) -> Floats:
    """Log-probabilities [records, classes]."""
    return normalised(np.einsum("o,onc->nc", weights.astype(opinions.dtype), opinions))


def with_others(network: Floats, others: Floats | None) -> Floats:
    """The opinions to blend, the network's first."""
    return network[None] if others is None else np.concatenate([network[None], others])


def normalised(logits: Floats) -> Floats:
    """Log-probabilities, along the last axis. Importing scipy's would slow the command's start."""
    shifted: Floats = logits - logits.max(axis=-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted
