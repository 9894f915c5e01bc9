"""Upper bounds on the dot products of a symptom set's sum with every symptom's vector."""

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.graph.compiled import compiled
from spkgdiag.graph.rows import Rows, row, rows_of

TABLE_BYTES = 1_500_000_000
SYMPTOMS_PER_BLOCK = 512
TOP_CODE = 254


class Bounds:
    """Symptoms that many sets share get their products with all others once, in a byte each,
    rounded up. A set then costs a few rows of that table. Its other symptoms are multiplied out.
    """

    def __init__(self, vectors: Floats, sets: sp.csr_array) -> None:
        """`sets` are those that will be asked about."""
        self._vectors, (symptoms, width) = vectors, vectors.shape
        uses = np.bincount(sets.indices, minlength=symptoms)
        used = int(np.count_nonzero(uses))
        rows = min(used, TABLE_BYTES // max(1, symptoms)) if sets.shape[0] > 2 * used else 0
        tabled = np.argsort(-uses, kind="stable")[:rows]
        self._row_of = np.full(symptoms, -1)
        self._row_of[tabled] = np.arange(rows)
        self._codes = np.empty((rows, symptoms), np.uint8)
        self._lines = np.empty((rows, 3), np.float32)
        for start in range(0, rows, SYMPTOMS_PER_BLOCK):
            block = slice(start, start + SYMPTOMS_PER_BLOCK)
            products = vectors[tabled[block]] @ vectors.T
            _encode(products, tabled[block], self._codes[block], self._lines[block])
        self._rounding = (width + 16) * np.finfo(np.float32).eps

    def of(self, sets: sp.csr_array, longest: float) -> Floats:
        """[sets, symptoms]. `longest` is the greatest length of a symptom's vector."""
        slack = np.diff(sets.indptr) * self._rounding * longest**2
        bounds = np.empty((len(slack), len(self._vectors)), np.float32)
        bounds[:] = slack.astype(np.float32)[:, None]
        rest = sets.copy()
        rest.data = (self._row_of[sets.indices] < 0).astype(np.float32)
        if len(wanting := np.flatnonzero(rest.sum(axis=1))):
            bounds[wanting] += (rest[wanting] @ self._vectors) @ self._vectors.T
        if len(self._codes):
            _add_rows(rows_of(sets), self._row_of, self._codes, self._lines, bounds)
        return bounds


@compiled()
def _encode(products: Floats, symptoms: Integers, codes: NDArray[np.uint8], lines: Floats) -> None:
    """Each row as low + step * code. A symptom's product with itself, which would coarsen the
    steps, is kept apart. A line is low, step and that product."""
    for number, symptom in enumerate(symptoms):
        values = products[number]
        own, values[symptom] = values[symptom], values[symptom - 1]
        low = high = values[0]
        for value in values:
            low, high = min(low, value), max(high, value)
        step = np.float32(max((high - low) / TOP_CODE, 1e-12))
        for other in range(len(values)):
            codes[number, other] = np.uint8((values[other] - low) / step) + 1
        lines[number] = low, step, own


@compiled(fastmath=True)
def _add_rows(
    sets: Rows, row_of: Integers, codes: NDArray[np.uint8], lines: Floats, bounds: Floats
) -> None:
    for number in range(len(bounds)):
        sums = bounds[number]
        for symptom in row(sets, number):
            tabled = row_of[symptom]
            if tabled >= 0:
                low, step, own = lines[tabled, 0], lines[tabled, 1], lines[tabled, 2]
                coded = codes[tabled]
                with_itself = sums[symptom] + own
                for other in range(len(sums)):
                    sums[other] += low + step * np.float32(coded[other])
                sums[symptom] = with_itself
