"""The training patients: what a classifier learns from, and goes on consulting."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers, Mask
from spkgdiag.common.privacy import MIN_PATIENTS
from spkgdiag.extraction.lexicon import built_in_lexicon, is_symptom
from spkgdiag.models.predictions import number_classes
from spkgdiag.records.findings import in_training, vocabulary
from spkgdiag.records.marks import mark, numbered

MOST_OFFERED = 1000


@dataclass(frozen=True)
class Past:
    table: pl.DataFrame
    """Each patient's `group`, `label` and `findings`."""
    vectors: Floats
    """A row for each of `symptoms`."""
    phrases: Collection[str] = frozenset()
    """Mined from the text, and so among `symptoms`."""

    @classmethod
    def of(cls, records: pl.DataFrame, vectors: Floats, phrases: Collection[str] = ()) -> "Past":
        """Keeps nothing of the test records, and no id, text or quote of the others.

        `vectors` has a row for each symptom in the vocabulary of all the `records`.
        """
        unquoted = pl.element().struct.with_fields(
            **dict.fromkeys(("quote", "cue"), pl.lit(None, pl.String))
        )
        table = records.filter("training").select(
            pl.col("group").rank("dense"), "label", pl.col("findings").list.eval(unquoted)
        )
        return cls(table, vectors[in_training(records)], phrases)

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
    def mined(self) -> frozenset[str]:
        """The `phrases` that are no symptom. An older model may have mined one that now is."""
        return frozenset(phrase for phrase in self.phrases if not is_symptom(phrase))

    @cached_property
    def shown(self) -> Mask:
        return np.array([symptom not in self.mined for symptom in self.symptoms], bool)

    @cached_property
    def commonest(self) -> Integers:
        """The symptoms that questions and suggestions draw on, in order."""
        uses = np.bincount(self.marks.indices, minlength=len(self.symptoms))
        return np.sort(np.argsort(-uses, kind="stable")[:MOST_OFFERED])

    @cached_property
    def offered(self) -> Mask:
        """Of the `commonest`, those that may be put to a patient: no other patient's own remark."""
        holders, groups = self.marks[:, self.commonest].T.tocsr(), self.table["group"].to_numpy()
        is_shared = np.array(
            [
                len(np.unique(groups[holders.indices[start:end]])) >= MIN_PATIENTS
                or built_in_lexicon().knows(self.symptoms[symptom])
                for symptom, (start, end) in zip(
                    self.commonest, pairwise(holders.indptr), strict=True
                )
            ],
            bool,
        )
        return np.asarray(is_shared & self.shown[self.commonest])

    @cached_property
    def classes(self) -> list[str]:
        return self.table["label"].unique().sort().to_list()

    @cached_property
    def labels(self) -> Integers:
        return number_classes(self.table.with_columns(training=True))[1]
