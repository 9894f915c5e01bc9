"""Findings as one matrix of records by symptoms, whose cells say how each symptom came up."""

from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Integers
from spkgdiag.records.findings import flatten
from spkgdiag.records.schema import Status

PRESENT, ABSENT, UNCERTAIN, VOLUNTEERED, ASKED = 1, 2, 4, 8, 16
"""Bits of a cell. It has one of the first three: the record's last word on the symptom."""
FIRST, SECOND = 32, 64
"""The order in which the present symptoms came up."""
MENTIONED = PRESENT | ABSENT | UNCERTAIN
STATUS_MARKS: dict[Status, int] = {"present": PRESENT, "absent": ABSENT, "uncertain": UNCERTAIN}


def mark(findings: pl.Series, numbers: Mapping[str, int]) -> sp.csr_array:
    """`numbers` gives each symptom's column. Symptoms that it lacks are left out."""
    stated, columns = known_findings(findings, numbers)
    statuses = np.array([STATUS_MARKS[status] for status in stated["status"].to_list()], np.uint8)
    explicit = (stated["source"] == "explicit").to_numpy()
    sources = np.where(explicit, VOLUNTEERED * (statuses == PRESENT), ASKED).astype(np.uint8)
    places = stated["record"].to_numpy().astype(np.int64) * len(numbers) + columns
    cells, last, cell_of = np.unique(places[::-1], return_index=True, return_inverse=True)
    bits = statuses[::-1][last]
    np.bitwise_or.at(bits, cell_of, sources[::-1])
    bounds = np.searchsorted(cells, np.arange(len(findings) + 1) * len(numbers))
    mentions = np.argsort(np.unique(places, return_index=True)[1])
    present = mentions[bits[mentions] & PRESENT > 0]
    records = cells[present] // max(1, len(numbers))
    turns = np.arange(len(present)) - np.searchsorted(records, records)
    bits[present[turns == 0]] |= FIRST
    bits[present[turns == 1]] |= SECOND
    shape = len(findings), len(numbers)
    return sp.csr_array((bits, cells % max(1, len(numbers)), bounds), shape)


def known_findings(
    findings: pl.Series, numbers: Mapping[str, int]
) -> tuple[pl.DataFrame, Integers]:
    """The flattened findings whose symptoms have a number, and those numbers."""
    stated = flatten(findings)
    columns = np.array([numbers.get(name, -1) for name in stated["symptom"].to_list()], np.int64)
    if (is_known := columns >= 0).all():
        return stated, columns
    return stated.filter(is_known), columns[is_known]


def marked(marks: sp.csr_array, bits: int) -> sp.csr_array:
    """1 where a cell has any of these bits."""
    kept = marks.data & bits > 0
    bounds = np.concatenate([[0], kept.cumsum()])[marks.indptr]
    return sp.csr_array((np.ones(bounds[-1], np.float32), marks.indices[kept], bounds), marks.shape)


def owners(matrix: sp.csr_array) -> Integers:
    """The row of each stored cell."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}
