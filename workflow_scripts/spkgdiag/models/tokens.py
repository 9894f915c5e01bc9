"""Records as weighted tokens: findings, extra inputs and wording."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.privacy import MIN_PATIENTS
from spkgdiag.models.recipes import Reading
from spkgdiag.models.wording import count_terms, patients_words
from spkgdiag.records.findings import flatten, last_words

WORDING_LENGTH = 5.0
"""The length of a record's wording vector, where each finding adds 1 on its own axis."""
TYPICAL_LENGTH = 2.5
"""Each record's length is pulled halfway to this, on a log scale."""


@dataclass(frozen=True)
class TokenSpace:
    """The tokens seen in training, with the inverse document frequency of those from wording."""

    tokens: list[str]
    idf: list[float]

    @classmethod
    def fit(cls, counts: pl.DataFrame, records: pl.DataFrame) -> "TokenSpace":
        """Patients' own words are kept only where enough of them used the same."""
        training = records.select("group", "training").with_row_index("record").filter("training")
        kept = (
            counts.join(training, on="record")
            .group_by("token", "kind")
            .agg(
                patients=pl.col("group").n_unique(),
                idf=((1 + len(training)) / (1 + pl.len())).log(),
            )
            .filter((pl.col("kind") == "finding") | (pl.col("patients") >= MIN_PATIENTS))
            .sort("token")
        )
        return cls(kept["token"].to_list(), (1 + kept["idf"]).to_list())

    def matrix(self, counts: pl.DataFrame, records: int) -> sp.csr_array:
        columns = pl.DataFrame(vars(self), {"tokens": pl.String, "idf": pl.Float64})
        cells = counts.join(columns.with_row_index("column"), left_on="token", right_on="tokens")
        is_wording = pl.col("kind") == "wording"
        tf_idf = pl.when(is_wording).then((1 + pl.col("count").log()) * pl.col("idf"))
        weight = (WORDING_LENGTH * tf_idf / _length(tf_idf)).fill_null(1)
        cells = cells.sort("record", "column").with_columns(weight=weight)
        evened = pl.col("weight") * (TYPICAL_LENGTH / _length(pl.col("weight"))).sqrt()
        weights = cells.select(evened.cast(pl.Float32)).to_series().to_numpy()
        coordinates = tuple(
            cells[axis].to_numpy().astype(np.int32) for axis in ("record", "column")
        )
        return sp.csr_array((weights, coordinates), shape=(records, len(self.tokens)))


def count_tokens(records: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """The `count` of each `token` in each `record`, with its `kind`."""
    extras = records.select("extras").with_row_index("record").explode("extras").drop_nulls()
    parts = {"extra": extras.select("record", token=pl.format("extra:{}", "extras"))}
    if reading.identity:
        parts["finding"] = finding_tokens(records["findings"], reading.details)
    counts = [
        part.with_columns(count=pl.lit(1, pl.UInt32), kind=pl.lit(k)) for k, part in parts.items()
    ]
    if reading.wording:
        terms = count_terms(patients_words(records["text"]))
        counts.append(terms.with_columns(kind=pl.lit("wording")))
    return pl.concat(counts)


def finding_tokens(findings: pl.Series, details: bool) -> pl.DataFrame:
    """Each present symptom; with `details`, also the other statuses and how each came up."""
    stated = flatten(findings)
    last = last_words(stated)
    channels = {"present": last.filter(status="present")}
    if details:
        channels |= {
            "absent": last.filter(status="absent"),
            "uncertain": last.filter(status="uncertain"),
            "mentioned": last,
            "volunteered": stated.filter(source="explicit", status="present"),
            "asked": stated.filter(source="implicit"),
        }
    tokens = (
        rows.select("record", token=f"{name}:" + pl.col("symptom"))
        for name, rows in channels.items()
    )
    return pl.concat(tokens).unique(maintain_order=True)


def _length(weights: pl.Expr) -> pl.Expr:
    return weights.pow(2).sum().over("record").sqrt()
