"""Extra inputs as terms: a category by its value, and a number by its ramps."""

from collections.abc import Sequence

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.features.numbers import Scale
from spkgdiag.features.terms import Terms
from spkgdiag.records.numbers import Notation, by_column, notations


def fit_scales(extras: pl.Series) -> list[Scale]:
    """One for each column of numbers."""
    pairs, scales = Terms.of_lists(extras), []
    for column, notation in sorted(notations(by_column(pairs.names)).items()):
        places, values = _numbers(pairs.names, column, notation)
        scales.append(Scale.fit(column, notation, values, pairs.uses[places], len(extras)))
    return scales


def extra_terms(extras: pl.Series, scales: Sequence[Scale]) -> Terms:
    pairs = Terms.of_lists(extras)
    if not pairs.names:
        return pairs
    terms = pair_terms(pairs.names, scales)
    return Terms(terms.names, pairs.counts @ terms.counts)


def pair_terms(pairs: Sequence[str], scales: Sequence[Scale]) -> Terms:
    """A row for each "column=value"."""
    numbers = [_numbers(pairs, scale.column, scale.notation) for scale in scales]
    is_category = np.ones(len(pairs), bool)
    for places, _ in numbers:
        is_category[places] = False
    rows = np.flatnonzero(is_category)
    names = [f"extra:{pairs[row]}" for row in rows.tolist()]
    cells: list[tuple[Floats, Integers, Integers]] = [
        (np.ones(len(rows)), rows, np.arange(len(rows)))
    ]
    for scale, (places, values) in zip(scales, numbers, strict=True):
        ramps = scale.ramps(values)
        row, column = ramps.nonzero()
        cells.append((ramps[row, column], places[row], len(names) + column))
        names += scale.names
    weights, *where = map(np.concatenate, zip(*cells, strict=True))
    return Terms(
        names,
        sp.csr_array((weights, np.array(where, np.int32)), (len(pairs), len(names)), np.float32),
    )


def _numbers(pairs: Sequence[str], column: str, notation: Notation) -> tuple[Integers, Floats]:
    """The places of this column's pairs that are numbers, and their values."""
    prefix = f"{column}="
    places = np.flatnonzero([pair.startswith(prefix) for pair in pairs])
    values = np.array([notation.read(pairs[n][len(prefix) :]) for n in places.tolist()], np.float64)
    return places[~np.isnan(values)], values[~np.isnan(values)]
