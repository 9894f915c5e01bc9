"""The training patients: what a classifier learns from, and goes on consulting."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Integers
from spkgdiag.methods.base import class_numbers, classes_of


@dataclass(frozen=True)
class TrainingPatients:
    table: pl.DataFrame
    """Each one's `group`, `label` and `findings`. It has no id, text or quote."""
    marks: sp.csr_array
    classes: list[str]

    @classmethod
    def of(cls, records: pl.DataFrame, marks: sp.csr_array) -> "TrainingPatients":
        blanks = dict.fromkeys(("quote", "cue"), pl.lit(None, pl.String))
        findings = pl.col("findings").list.eval(pl.element().struct.with_fields(**blanks))
        table = records.select(pl.col("group").rank("dense"), "label", findings)
        return cls(table, marks, classes_of(table["label"]))

    @cached_property
    def labels(self) -> Integers:
        return class_numbers(self.table["label"], self.classes)

    @cached_property
    def groups(self) -> Integers:
        return self.table["group"].to_numpy()
