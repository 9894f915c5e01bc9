"""Splits that keep each group of records whole, in about linear time."""

from collections import Counter
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from spkgdiag.common.arrays import UNLABELLED, Integers, Mask

_Group = tuple[int, int, list[int]]
"""Its number, its size, and the classes of its records."""


def split_by_class(labels: NDArray[Any], groups: Integers, test_fraction: float, seed: int) -> Mask:
    """Which records are for training. Every class keeps at least one group there."""
    strata = _strata(labels, groups, seed)
    left = Counter(label for stratum in strata for *_, classes in stratum for label in classes)
    held_out: set[int] = set()

    def hold_out(number: int, size: int, classes: list[int]) -> int:
        if any(left[label] == 1 for label in classes):
            return 0
        left.subtract(classes)
        held_out.add(number)
        return size

    owed = 0.0  # What one class's lumpy groups miss, the next makes up.
    for stratum in strata:
        share = test_fraction * sum(size for _, size, _ in stratum)
        owed += share
        for group in stratum:
            if group[1] < 2 * owed and group[1] <= max(1, 1.5 * owed):
                owed -= hold_out(*group)
        smallest = min(stratum, key=_size)
        if smallest[1] <= 2 * share and held_out.isdisjoint(number for number, *_ in stratum):
            owed -= hold_out(*smallest)  # A class that can afford a test record gets one.
    if not held_out:
        for group in sorted((group for stratum in strata for group in stratum), key=_size):
            if hold_out(*group):
                break
    return ~np.isin(groups, list(held_out))


def split_by_time(dates: NDArray[Any], groups: Integers, test_fraction: float) -> Mask:
    """Which records are for training: the groups first seen before a cut-off."""
    table = pl.DataFrame({"date": dates, "group": groups})
    first_seen = table.select(pl.col("date").min().over("group")).to_series().to_numpy()
    moments, counts = np.unique(first_seen, return_counts=True)
    if len(moments) < 2:
        return np.ones(len(groups), np.bool_)
    later = len(groups) - np.cumsum(counts)[:-1]
    last_training = moments[np.argmin(np.abs(later - test_fraction * len(groups)))]
    return np.asarray(first_seen <= last_training)


def cross_validation_folds(
    labels: NDArray[Any], groups: NDArray[Any], folds: int, seed: int
) -> Integers:
    """A fold for each record, with each class spread as evenly as its groups allow. The groups
    that are wholly `UNLABELLED` take turns."""
    numbers, is_labelled = np.unique(groups, return_inverse=True)[1], labels != UNLABELLED
    fold_of_group = np.arange(len(numbers)) % folds
    totals = [0] * folds
    for stratum in _strata(labels[is_labelled], numbers[is_labelled], seed):
        loads = [0] * folds
        for number, size, _ in sorted(stratum, key=_size, reverse=True):
            *_, fold = min(zip(loads, totals, range(folds), strict=True))
            fold_of_group[number] = fold
            loads[fold] += size
            totals[fold] += size
    return fold_of_group[numbers]


def _size(group: _Group) -> int:
    return group[1]


def _strata(labels: NDArray[Any], groups: Integers, seed: int) -> list[list[_Group]]:
    """The groups, shuffled, under the class that most of their records have."""
    table = pl.DataFrame({"label": labels.tolist(), "group": groups})
    # Numbered by first appearance, so that renaming a class moves no record.
    numbered = table.with_row_index().with_columns(label=pl.col("index").min().over("label"))
    counts = numbered.group_by("group", "label").len().sort("len", "label", descending=True)
    summary = counts.group_by("group").agg(pl.col("len").sum(), "label").sort("group")
    strata: dict[int, list[_Group]] = {}
    for group in summary[np.random.default_rng(seed).permutation(len(summary))].iter_rows():
        strata.setdefault(group[2][0], []).append(group)
    return list(strata.values())
