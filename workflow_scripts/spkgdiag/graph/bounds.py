"""Upper bounds on the dot products of a symptom set's sum with every symptom's vector."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.graph.compiled import compiled
from spkgdiag.graph.rows import Rows, row

TABLE_BYTES = 1_500_000_000
SYMPTOMS_PER_BLOCK, STRIP = 256, 1024
TOP_CODE = 254


class Bounds(NamedTuple):
    """A table of symptoms' products with all others, in a byte each: low + step * code, rounded
    up. A set then costs a few of its rows. It is filled as symptoms are asked about."""

    vectors: Floats
    row_of: Integers
    codes: NDArray[np.uint8]
    lines: Floats
    """For each symptom: low, step, and its product with itself, which would coarsen the steps."""
    rounding: float
    """The most that single precision can lose of a product."""

    @classmethod
    def empty(cls, vectors: Floats) -> "Bounds":
        symptoms, width = vectors.shape
        codes = np.empty((min(symptoms, TABLE_BYTES // max(1, symptoms)), symptoms), np.uint8)
        longest_squared = np.einsum("sw,sw->s", vectors, vectors).max(initial=0)
        rounding = float((width + 16) * np.finfo(np.float32).eps * longest_squared)
        return cls(vectors, np.full(symptoms, -1), codes, np.zeros((symptoms, 3), "f4"), rounding)

    def portions(self, sets: sp.csr_array) -> Integers:
        """Where to cut the sets, so that the table has room for each portion's symptoms."""
        if len(self.codes) == len(self.vectors):
            return np.array([0, sets.shape[0]])
        portion = sets.indptr[:-1] // (len(self.codes) - np.diff(sets.indptr).max())
        return np.append(np.unique(portion, return_index=True)[1], sets.shape[0])

    def tabulate(self, symptoms: Integers, each: Callable[..., Iterable[None]] = map) -> None:
        """Give these a row, if need be in place of others. `each` maps work over blocks."""
        if not len(new := np.unique(symptoms[self.row_of[symptoms] < 0])):
            return
        need = np.zeros(len(self.codes) + 1, np.uint8)
        need[self.row_of], need[self.row_of[symptoms]] = 1, 2
        rows = np.argsort(need[:-1], kind="stable")[: len(new)]
        self.row_of[np.isin(self.row_of, rows)] = -1

        def fill(start: int) -> None:
            block = new[start : start + SYMPTOMS_PER_BLOCK]
            products, within = self.vectors[block] @ self.vectors.T, np.arange(len(block))
            own, products[within, block] = products[within, block], products[within, block - 1]
            low = products.min(axis=1)
            step = ((products.max(axis=1) - low) / TOP_CODE).clip(min=1e-12)
            self.lines[block] = np.stack([low, step, own], axis=1)
            _encode(products, self.lines[block], rows[start:], self.codes)

        list(each(fill, range(0, len(new), SYMPTOMS_PER_BLOCK)))
        self.row_of[new] = rows


@compiled(error_model="numpy")
def _encode(products: Floats, lines: Floats, rows: Integers, codes: NDArray[np.uint8]) -> None:
    for number, values in enumerate(products):
        low, step, coded = lines[number, 0], lines[number, 1], codes[rows[number]]
        for other in range(len(values)):
            coded[other] = np.int32((values[other] - low) / step) + 1


@compiled(fastmath=True)
def write_bounds(bounds: Bounds, sets: Rows, table: Floats) -> Floats:
    """Into `table` [symptoms, sets]. It gives the most by which each set's are too high."""
    looseness, sums = np.zeros(len(sets[0]) - 1), np.empty(STRIP, np.float32)
    for start in range(0, len(table), STRIP):  # In strips that stay in the cache.
        strip = table[start : start + STRIP]
        for lane in range(len(looseness)):
            sums[:], looseness[lane] = len(row(sets, lane)) * bounds.rounding, 0
            for symptom in row(sets, lane):
                line, place = bounds.lines[symptom], np.int64(symptom) - start
                low, step, coded = line[0], line[1], bounds.codes[bounds.row_of[symptom], start:]
                with_itself = sums[place % STRIP] + line[2]
                for other in range(len(strip)):
                    sums[other] += low + step * np.float32(coded[other])
                if 0 <= place < STRIP:
                    sums[place] = with_itself
                looseness[lane] += 1.001 * step + 2 * bounds.rounding
            for other in range(len(strip)):
                strip[other, lane] = sums[other]
    return looseness
