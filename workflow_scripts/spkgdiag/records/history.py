"""A patient's earlier visits, as extra inputs of a later one."""

import polars as pl

from spkgdiag.records.findings import flatten, last_words
from spkgdiag.records.spelling import patient_keys

VISITS = 10
"""So many earlier days with a visit are looked at."""
RECENT_DAYS = 30
EARLIER_DIAGNOSES = "earlier diagnosis=", "recent diagnosis="
EARLIER_FINDINGS = "earlier finding=", "recent finding="
HISTORY = (*EARLIER_DIAGNOSES, *EARLIER_FINDINGS)
"""No column's key has a space, so none can be taken for these."""


def with_earlier_diagnoses(records: pl.DataFrame) -> pl.DataFrame:
    if not _has_visits(records):
        return records
    names = pl.concat_list("label", pl.col("other_labels").fill_null([]))
    uses = records.select(name=names).with_row_index("record").explode("name").drop_nulls()
    return _with_earlier(records, uses, EARLIER_DIAGNOSES)


def with_earlier_findings(records: pl.DataFrame) -> pl.DataFrame:
    """The present ones, in place of any that the records have."""
    if not _has_visits(records):
        return records
    present = last_words(flatten(records["findings"])).filter(status="present")
    return _with_earlier(records, present.select("record", name="symptom"), EARLIER_FINDINGS)


def _has_visits(records: pl.DataFrame) -> bool:
    return "date" in records and bool(records["date"].count() and records["patient"].count())


def _with_earlier(
    records: pl.DataFrame, uses: pl.DataFrame, kinds: tuple[str, str]
) -> pl.DataFrame:
    """Only earlier days count, since a row of the same day may be of the same visit."""
    visits = pl.select(patient=patient_keys(records["patient"]), day=records["date"].dt.date())
    visits = visits.with_row_index("record").drop_nulls()
    visits = visits.with_columns(turn=pl.col("day").rank("dense").over("patient").cast(pl.Int64))
    past = uses.join(visits, "record").select("patient", "turn", "name", then="day").unique()
    ahead = pl.concat(past.with_columns(pl.col("turn") + n) for n in range(1, VISITS + 1))
    latest = ahead.group_by("patient", "turn", "name").agg(pl.max("then"))
    is_recent = (pl.col("day") - pl.col("then")).dt.total_days() <= RECENT_DAYS
    kind = pl.when(is_recent).then(pl.lit(kinds[1])).otherwise(pl.lit(kinds[0]))
    earlier = visits.join(latest, ["patient", "turn"]).select(
        "record", earlier=kind + pl.col("name")
    )
    lists = earlier.group_by("record").agg(pl.col("earlier").sort())
    joined = records.with_row_index("record").join(lists, "record", "left", maintain_order="left")
    own = (
        pl.col("extras")
        .fill_null([])
        .list.filter(~pl.element().str.contains(f"^({'|'.join(kinds)})"))
    )
    extras = pl.concat_list(own, pl.col("earlier").fill_null([]))
    return joined.with_columns(extras=extras).drop("record", "earlier")
