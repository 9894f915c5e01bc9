"""Which records to diagnose next: first those that cover the rest, then where labels are short.

Neither asks what a model is unsure of. Such records are odd ones, and teach our models less.
"""

import heapq
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.features.settings import TokenSettings
from spkgdiag.features.tokens import TokenSpace
from spkgdiag.methods.few_labels.views import Axes, Viewer
from spkgdiag.records.marks import PRESENT, marked

if TYPE_CHECKING:  # It brings in numba, and the workflow loads this package for its specs.
    from spkgdiag.graph.source import GraphSource

CANDIDATES, RECORDS_TO_COVER, CHOICES_A_ROUND = 3000, 10_000, 1000
AXES_A_LABEL, LEAST_AXES = 4, 16


def linked_view(
    records: pl.DataFrame, settings: TokenSettings, graphs: "GraphSource"
) -> sp.csr_array:
    """Of records that make up a graph of their own. It reads no label."""
    space, encoded = TokenSpace.fit(records.with_columns(label=None), settings)
    neighbours = graphs.index(space.symptoms, marked(encoded.marks, PRESENT), None).neighbours
    viewer = Viewer(space, encoded.marks, neighbours)
    return viewer.views(replace(encoded, neighbours=neighbours)).linked


def choose(
    view: sp.csr_array, offered: Integers, taken: Integers, count: int, rng: np.random.Generator
) -> Integers:
    """So many rows of the `view` that are `offered` and not `taken`, or all if there are fewer."""
    # The more labels there will be, the finer the differences that count.
    places = Axes.fit(view, max(LEAST_AXES, AXES_A_LABEL * (len(taken) + count))).of(view)
    places /= np.linalg.norm(places, axis=1, keepdims=True).clip(min=1e-6)
    chosen, left = np.zeros(0, np.int64), np.setdiff1d(offered, taken)
    while len(left) and len(chosen) < count:
        candidates = rng.permutation(left)[:CANDIDATES]
        records = places[rng.permutation(len(places))[:RECORDS_TO_COVER]]
        wanted = min(count - len(chosen), CHOICES_A_ROUND, len(candidates))
        if earlier := [*taken, *chosen]:
            added = candidates[herd(places[candidates], places[earlier], records, wanted)]
        else:
            added = candidates[greedy_cover(places[candidates] @ records.T, wanted)]
        chosen, left = np.append(chosen, added), np.setdiff1d(left, added)
    return chosen


def greedy_cover(likeness: Floats, count: int) -> list[int]:
    """Facility location: each row that is chosen most raises the sum of the columns' highest
    `likeness`. Gains only fall, so few need working out again."""
    covered = np.zeros(likeness.shape[1], likeness.dtype)

    def gain(row: int) -> float:
        return float(np.maximum(likeness[row] - covered, 0).sum())

    queue, chosen = sorted((-gain(row), row) for row in range(len(likeness))), list[int]()
    while len(chosen) < count:
        _, row = heapq.heappop(queue)
        if queue and (entry := (-gain(row), row)) > queue[0]:
            heapq.heappush(queue, entry)
            continue
        chosen.append(row)
        covered = np.maximum(covered, likeness[row])
    return chosen


def herd(candidates: Floats, taken: Floats, records: Floats, count: int) -> list[int]:
    """Kernel herding: each choice is from where the labels fall furthest short of the `records`.
    Covering on would drift to the outliers, and skew what each class looks like."""
    wanted, held = _crowding(candidates, records) / len(records), _crowding(candidates, taken)
    chosen: list[int] = []
    for labels in range(len(taken), len(taken) + count):
        chosen.append(best := int(np.argmax(wanted - held / (labels + 1))))
        wanted[best] = -np.inf
        held += _crowding(candidates, candidates[[best]])
    return chosen


def _crowding(places: Floats, others: Floats) -> Floats:
    """For each of the unit vectors, the sum of its cosines with the `others`, to the fourth."""
    blocks = (others[start : start + CANDIDATES] for start in range(0, len(others), CANDIDATES))
    squares = (np.square((places @ block.T).clip(min=0)) for block in blocks)
    return np.asarray(sum(np.square(each).sum(axis=1) for each in squares))
