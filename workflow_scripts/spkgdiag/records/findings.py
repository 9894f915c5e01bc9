"""Findings as a vocabulary and as record-by-symptom matrices."""

from collections.abc import Collection, Sequence

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Integers
from spkgdiag.records.schema import FINDINGS, SOURCES, Source, Status, finding


def flatten(findings: pl.Series) -> pl.DataFrame:
    """A row a finding, with the position of its `record`."""
    if len(findings) == 1 and (own := findings[0]) is not None:  # Ten times as fast as a query.
        stated: pl.DataFrame = own.struct.unnest()
        return stated.insert_column(0, pl.Series("record", [0] * len(own), pl.UInt32))
    nested = findings.to_frame("finding").with_row_index("record")
    return nested.explode("finding").unnest("finding").drop_nulls("symptom")


def regroup(stated: pl.DataFrame, records: int) -> pl.Series:
    """The reverse of `flatten`. A record that has no row gets an empty list."""
    fields = pl.struct(*finding(""))
    found = stated.group_by(pl.col("record").cast(pl.Int64)).agg(findings=fields)
    every = pl.select(record=pl.int_range(records))
    joined = every.join(found, "record", "left", maintain_order="left")
    return joined["findings"].cast(FINDINGS).fill_null(pl.lit([], FINDINGS))


def last_words(stated: pl.DataFrame) -> pl.DataFrame:
    """Of flattened findings, each record's last on each symptom, which is the one that counts."""
    return stated.unique(["record", "symptom"], keep="last", maintain_order=True)


def count_present(findings: pl.Series) -> Integers:
    """Each record's distinct present symptoms."""
    present = last_words(flatten(findings)).filter(status="present")
    return np.bincount(present["record"].to_numpy(), minlength=len(findings))


def vocabulary(findings: pl.Series) -> list[str]:
    """The distinct symptoms, sorted. Every stage numbers symptoms in this order."""
    return flatten(findings)["symptom"].unique().sort().to_list()


def with_only(records: pl.DataFrame, symptoms: Sequence[str]) -> pl.DataFrame:
    """The records, without their findings of any other symptom."""
    names = pl.Series(symptoms, dtype=pl.String).implode()
    is_kept = pl.element().struct.field("symptom").is_in(names)
    return records.with_columns(pl.col("findings").list.filter(is_kept))


def incidence(
    findings: pl.Series,
    symptoms: Sequence[str],
    status: Status = "present",
    sources: Collection[Source] = SOURCES,
) -> sp.csr_array:
    """1 where a record's last word on a symptom, among `sources`, has this status."""
    columns = pl.DataFrame({"symptom": symptoms}, {"symptom": pl.String}).with_row_index("column")
    stated = flatten(findings).filter(pl.col("source").is_in(list(sources)))
    cells = last_words(stated).filter(status=status).join(columns, on="symptom")
    coordinates = tuple(cells[axis].to_numpy().astype(np.int32) for axis in ("record", "column"))
    ones = np.ones(len(cells), np.float32)
    return sp.csr_array((ones, coordinates), shape=(len(findings), len(symptoms)))


def present_symptoms(records: pl.DataFrame) -> sp.csr_array:
    """B: the records by their vocabulary."""
    return incidence(records["findings"], vocabulary(records["findings"]))
