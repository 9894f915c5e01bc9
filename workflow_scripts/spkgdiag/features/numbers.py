"""A number as ramps: one between each pair of training's quantiles, from the median outwards.

A typical value has none, like a gap, and an extreme one has all of those on its side. Even a linear
model can then give each stretch an effect of its own.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.records.numbers import Notation

QUANTILES = (0, 0.01, 0.04, *np.linspace(0.1, 0.9, 9), 0.96, 0.99, 1)


@dataclass(frozen=True)
class Scale:
    """Of one extra input.

    >>> pulse = Scale("pulse", Notation("", 80), [40, 60, 80, 120], median=80, has_gaps=False)
    >>> pulse.names, pulse.ramps(np.array([50, 171])).tolist()
    (['number:pulse<60', 'number:pulse<80', 'number:pulse>80'], [[0.5, 1.0, 0.0], [0.0, 0.0, 1.0]])
    """

    column: str
    notation: Notation
    knots: list[float]
    """From the least value in training to the greatest."""
    median: float
    has_gaps: bool
    """If so, that a number was taken at all is an input too."""

    @classmethod
    def fit(
        cls, column: str, notation: Notation, values: Floats, uses: Integers, records: int
    ) -> "Scale":
        """Knots are rounded, so that none is a long number that is one patient's own."""
        low, middle, high = np.quantile(
            values, [0.1, 0.5, 0.9], method="inverted_cdf", weights=uses
        )
        step = 10.0 ** (math.floor(math.log10(high - low or np.ptp(values) or 1)) - 2)
        knots = values
        if len(np.unique(values)) > len(QUANTILES):
            knots = np.quantile(values, QUANTILES, method="inverted_cdf", weights=uses)
        ends = math.floor(values.min() / step + 1e-6), math.ceil(values.max() / step - 1e-6)
        steps = round(middle / step), *ends, *(round(knot / step) for knot in knots)
        rounded = [float(f"{count * step:.12g}") for count in steps]
        return cls(column, notation, sorted(set(rounded)), rounded[0], bool(uses.sum() < records))

    @cached_property
    def names(self) -> list[str]:
        below = [f"<{knot:.12g}" for knot in self.knots[1:] if knot <= self.median]
        above = [f">{knot:.12g}" for knot in self.knots[:-1] if knot >= self.median]
        return [f"number:{self.column}{ramp}" for ramp in (*below, *above, *[""] * self.has_gaps)]

    def ramps(self, values: Floats) -> Floats:
        """[values, names]. One beyond the knots counts as the nearest of them."""
        knots = np.array(self.knots, float)
        rising = ((values[:, None] - knots[:-1]) / np.diff(knots)).clip(0, 1)
        outwards = np.where(knots[1:] <= self.median, 1 - rising, rising)
        return np.hstack([outwards, np.ones((len(values), int(self.has_gaps)))])
