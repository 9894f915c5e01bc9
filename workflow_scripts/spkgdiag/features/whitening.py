"""Spreading out symptom vectors. The encoder puts 'cough' and 'dry cough' almost in one place."""

import numpy as np

from spkgdiag.common.arrays import Floats


def fit_whitening(vectors: Floats, dimensions: int) -> Floats:
    """An affine map [width + 1, dimensions] onto the leading axes, halfway to equal variance."""
    if not dimensions:
        return np.zeros((0, 0))
    if len(vectors) < 2:
        return np.zeros((vectors.shape[1] + 1, 0))
    mean = vectors.mean(axis=0, dtype=np.float64)
    _, spreads, axes = np.linalg.svd(vectors - mean, full_matrices=False)
    kept = min(dimensions, np.count_nonzero(spreads > 1e-6))
    linear = axes[:kept].T / np.sqrt(spreads[:kept])
    return np.vstack([linear, -mean @ linear])


def whiten(vectors: Floats, whitening: Floats) -> Floats:
    """Unit vectors, but zero for a symptom that has no vector."""
    mapped: Floats = vectors @ whitening[:-1] + whitening[-1]
    mapped /= np.linalg.norm(mapped, axis=1, keepdims=True).clip(min=1e-12)
    mapped *= vectors.any(axis=1, keepdims=True)
    return mapped.astype(np.float32)
