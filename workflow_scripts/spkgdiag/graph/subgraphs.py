"""The conventions that every search keeps."""

import numpy as np

from spkgdiag.common.arrays import Integers

NOBODY = -1
"""Fills the places of a patient who has fewer than k linked patients."""

TIE_SCALE = 1e6
"""Similarities are compared at six decimals, so that float noise doesn't break a tie."""

SHORTEST = 1e-12
"""No vector is divided by a length below this."""


def without_oneself(ranked: Integers, own: Integers) -> Integers:
    """Rankings with one place fewer: the patient's own, or else the last."""
    oneself_last = np.argsort(ranked == own[:, None], axis=1, kind="stable")
    return np.take_along_axis(ranked, oneself_last[:, :-1], axis=1)
