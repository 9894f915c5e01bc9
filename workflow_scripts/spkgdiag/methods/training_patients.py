"""The training patients: what a classifier learns from, and goes on consulting."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import UNLABELLED, Floats, Integers, Mask
from spkgdiag.methods.base import class_numbers, classes_of


@dataclass(frozen=True)
class TrainingPatients:
    table: pl.DataFrame
    """Each one's `group`, `label`, `findings` and any `other_labels`. No id, text or quote, and
    no guess: a patient who came without a diagnosis has no label."""
    marks: sp.csr_array
    classes: list[str]

    @classmethod
    def of(
        cls, records: pl.DataFrame, marks: sp.csr_array, other_labels: bool
    ) -> "TrainingPatients":
        blanks = dict.fromkeys(("quote", "cue"), pl.lit(None, pl.String))
        findings = pl.col("findings").list.eval(pl.element().struct.with_fields(**blanks))
        table = records.select(pl.col("group").rank("dense"), "label", findings)
        if other_labels and records["other_labels"].list.len().sum():
            table = table.with_columns(records["other_labels"].fill_null([]))
        return cls(table, marks, classes_of(table["label"]))

    @cached_property
    def labels(self) -> Integers:
        return class_numbers(self.table["label"], self.classes)

    @cached_property
    def labelled(self) -> Integers:
        """The places of those who have a diagnosis."""
        return np.flatnonzero(self.labels != UNLABELLED)

    @cached_property
    def is_alone(self) -> Mask:
        """Whether each is their class's only patient. Held out, they are always got wrong."""
        is_only = pl.col("label").is_not_null() & (pl.col("group").n_unique().over("label") == 1)
        return self.table.select(is_only).to_series().to_numpy()

    @property
    def have_several(self) -> bool:
        return "other_labels" in self.table

    @cached_property
    def diseases(self) -> list[str]:
        """The classes, then those that were never a main diagnosis."""
        others = self.table["other_labels"].explode().drop_nulls() if self.have_several else ()
        return self.classes + sorted({*others} - {*self.classes})

    @cached_property
    def diagnoses(self) -> Integers | None:
        """A row of each one's places in `diseases`, filled up with their main one."""
        if not self.have_several:
            return None
        others = self.table["other_labels"]
        places = range(int(others.list.len().to_numpy().max()))
        columns = (
            others.list.get(n, null_on_oob=True).fill_null(self.table["label"]) for n in places
        )
        return np.column_stack([self.labels, *(class_numbers(c, self.diseases) for c in columns)])

    @cached_property
    def groups(self) -> Integers:
        return self.table["group"].to_numpy()


def class_counts(symptoms: sp.csr_array, labels: Integers, classes: int) -> Floats:
    """[symptoms, classes]: how many records have both."""
    rows = np.flatnonzero(labels != UNLABELLED)
    members = sp.csr_array((np.ones(len(rows)), (rows, labels[rows])), (len(labels), classes))
    return np.asarray((symptoms.T @ members).toarray())


def class_sizes(labels: Integers, classes: int) -> Integers:
    return np.bincount(labels[labels != UNLABELLED], minlength=classes)
