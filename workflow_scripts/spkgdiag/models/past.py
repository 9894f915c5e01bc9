"""The training patients: what a classifier learns from, and goes on consulting."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.models.predictions import number_classes
from spkgdiag.records.findings import in_training, vocabulary
from spkgdiag.records.marks import mark, numbered


@dataclass(frozen=True)
class Past:
    table: pl.DataFrame
    """Each patient's `group`, `label` and `findings`."""
    vectors: Floats
    """A row for each of `symptoms`."""

    @classmethod
    def of(cls, records: pl.DataFrame, vectors: Floats) -> "Past":
        """Keeps nothing of the test records, and no id, text or quote of the others.

        `vectors` has a row for each symptom in the vocabulary of all the `records`.
        """
        unquoted = pl.element().struct.with_fields(quote=pl.lit(None, pl.String))
        table = records.filter("training").select(
            pl.col("group").rank("dense"), "label", pl.col("findings").list.eval(unquoted)
        )
        return cls(table, vectors[in_training(records)])

    @cached_property
    def symptoms(self) -> list[str]:
        return vocabulary(self.table["findings"])

    @cached_property
    def numbers(self) -> dict[str, int]:
        return numbered(self.symptoms)

    @cached_property
    def marks(self) -> sp.csr_array:
        return mark(self.table["findings"], self.numbers)

    @cached_property
    def classes(self) -> list[str]:
        return self.table["label"].unique().sort().to_list()

    @cached_property
    def labels(self) -> Integers:
        return number_classes(self.table.with_columns(training=True))[1]
