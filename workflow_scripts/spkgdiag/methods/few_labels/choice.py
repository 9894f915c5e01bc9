"""Which records to diagnose next: those that best stand for the rest, and most for the doubtful."""

import heapq
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from spkgdiag.common.arrays import UNLABELLED, Floats, Integers
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.features.settings import TokenSettings
from spkgdiag.features.tokens import TokenSpace
from spkgdiag.methods.few_labels.guessers import fit_guessers
from spkgdiag.methods.few_labels.views import Axes, Viewer, Views
from spkgdiag.records.marks import PRESENT, marked
from spkgdiag.records.splits import cross_validation_folds

if TYPE_CHECKING:  # It brings in numba, and the workflow loads this package for its specs.
    from spkgdiag.graph.source import GraphSource

CANDIDATES, RECORDS_TO_COVER, CHOICES_A_ROUND = 3000, 10_000, 1000
FOLDS = 5
AXES_A_LABEL, LEAST_AXES = 4, 16
LEAST_DOUBT = 0.3
"""Even a sure guess can be wrong, so its record still counts."""


@dataclass(frozen=True)
class Chooser:
    viewer: Viewer
    records: EncodedRecords
    groups: Integers

    @classmethod
    def of(cls, records: pl.DataFrame, settings: TokenSettings, graphs: "GraphSource") -> "Chooser":
        """It reads no label."""
        space, encoded = TokenSpace.fit(records.with_columns(label=None), settings)
        index = graphs.index(space.symptoms, marked(encoded.marks, PRESENT), None)
        viewer = Viewer(space, encoded.marks, index.neighbours)
        linked = replace(encoded, neighbours=index.neighbours)
        return cls(viewer, linked, records["group"].to_numpy())

    def choose(
        self, labels: Integers, count: int, rng: np.random.Generator, among: Integers | None = None
    ) -> Integers:
        """The places of `count` records that are `UNLABELLED`, or of all if there are fewer."""
        taken, doubts = np.flatnonzero(labels != UNLABELLED), self._doubts(labels)
        places, chosen = self._places(len(taken) + count), np.zeros(0, np.int64)
        left = np.setdiff1d(np.arange(len(labels)) if among is None else among, taken)
        while len(left) and len(chosen) < count:
            candidates = rng.permutation(left)[:CANDIDATES]
            rows = rng.permutation(len(labels))[:RECORDS_TO_COVER]
            # A doubtful record counts for more.
            others = (doubts[rows, None] * places[rows]).T
            covered = _best_likeness(places[np.append(taken, chosen)], others)
            wanted = min(count - len(chosen), CHOICES_A_ROUND, len(candidates))
            added = candidates[greedy_cover(places[candidates] @ others, covered, wanted)]
            chosen, left = np.append(chosen, added), np.setdiff1d(left, added)
        return chosen

    def _places(self, labels: int) -> Floats:
        """Unit vectors. The more labels there will be, the finer the differences that count."""
        linked = self._views.linked
        places = Axes.fit(linked, max(LEAST_AXES, round(AXES_A_LABEL * labels))).of(linked)
        return np.asarray(places / np.linalg.norm(places, axis=1, keepdims=True).clip(min=1e-6))

    def _doubts(self, labels: Integers) -> Floats:
        """One less the lead of each record's likeliest class over its next."""
        if labels.max() < 1:
            return np.ones(len(labels), np.float32)
        folds = cross_validation_folds(labels, self.groups, FOLDS, seed=0)
        guessers = fit_guessers(self.viewer, self.records, labels, folds, FOLDS)
        ranked = np.exp(np.sort(guessers.log_proba(self._views), axis=1)[:, -2:])
        return np.asarray(LEAST_DOUBT + 1 - (ranked[:, 1] - ranked[:, 0]), np.float32)

    @cached_property
    def _views(self) -> Views:
        return self.viewer.views(self.records)


def greedy_cover(likeness: Floats, covered: Floats, count: int) -> list[int]:
    """Facility location: each row that is chosen most raises the sum of the columns' highest
    `likeness`, which starts at `covered`. Gains only fall, so few need working out again."""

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


def _best_likeness(taken: Floats, others: Floats) -> Floats:
    best = np.zeros(others.shape[1], np.float32)
    for start in range(0, len(taken), CANDIDATES):
        best = np.maximum(best, (taken[start : start + CANDIDATES] @ others).max(axis=0))
    return best
