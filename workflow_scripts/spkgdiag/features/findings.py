"""Findings as features."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import polars as pl
import scipy.sparse as sp

from spkgdiag.features.base import Featurizer
from spkgdiag.features.terms import Terms
from spkgdiag.records import marks as bits
from spkgdiag.records.findings import incidence, vocabulary
from spkgdiag.records.schema import SOURCES, STATUSES, Source, Status

CHANNELS = {
    "present": bits.PRESENT,
    "absent": bits.ABSENT,
    "uncertain": bits.UNCERTAIN,
    "mentioned": bits.MENTIONED,
    "volunteered": bits.VOLUNTEERED,
    "asked": bits.ASKED,
    "first": bits.FIRST,
}
OUT_OF_ORDER = 0.05
"""An order is real if so many records go against the commoner order of their first two symptoms."""


@dataclass
class FindingFeatures(Featurizer):
    """A column for each status of each symptom, from the findings of these `sources`.

    >>> from spkgdiag.records.schema import finding, record_table
    >>> records = record_table([{"findings": [finding("cough"), finding("rash", "absent")]}])
    >>> FindingFeatures(statuses=["present", "absent"]).fit_transform(records).toarray().tolist()
    [[1.0, 0.0, 0.0, 1.0]]
    """

    sources: Collection[Source] = SOURCES
    statuses: Collection[Status] = STATUSES

    def fit_transform(self, records: pl.DataFrame) -> sp.csr_array:
        self.symptoms = vocabulary(records["findings"])
        return self.transform(records)

    def transform(self, records: pl.DataFrame) -> sp.csr_array:
        given = records["findings"], self.symptoms
        return sp.hstack(
            [incidence(*given, status, self.sources) for status in self.statuses], "csr"
        )


def finding_terms(
    marks: sp.csr_array, symptoms: Sequence[str], details: bool, order: bool = False
) -> Terms:
    """Each present symptom; with `details`, also the other statuses and how each came up; and
    with `order`, the one that came first."""
    channels = [name for name in CHANNELS if name != "first"] if details else ["present"]
    return Terms.joined(
        [
            Terms([f"{name}:{s}" for s in symptoms], bits.marked(marks, CHANNELS[name]))
            for name in (*channels, *["first"] * order)
        ]
    )


def has_real_order(training: pl.DataFrame, marks: sp.csr_array) -> bool:
    """Not where it is an annotator's, nor that of an alphabet or of a form's tick boxes."""
    pairs = bits.marked(marks, bits.FIRST).T @ bits.marked(marks, bits.SECOND)
    against = pairs.minimum(pairs.T).sum() / 2
    return not training["curated"].any() and bool(against > OUT_OF_ORDER * pairs.sum())
