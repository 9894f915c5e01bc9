"""A dataset is one table, a row a record."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, get_args

import polars as pl

Status = Literal["present", "absent", "uncertain"]
Source = Literal["explicit", "implicit"]
STATUSES: tuple[Status, ...] = get_args(Status)
SOURCES: tuple[Source, ...] = get_args(Source)

FINDINGS = pl.List(
    pl.Struct(dict.fromkeys(["symptom", "status", "source", "quote", "cue"], pl.String))
)
"""A record's findings, in the order they came up. Null where nobody has annotated it. `quote` is
the words that name the symptom, and `cue` those that deny it or leave it in doubt."""

NAMES = pl.List(pl.String)

RECORD = pl.Schema(
    {
        "id": pl.String(),
        "patient": pl.String(),
        "date": pl.Datetime(),
        "group": pl.UInt32(),  # Shared by one patient's visits, and by repeats of one record.
        "training": pl.Boolean(),
        "label": pl.String(),  # The main diagnosis. A training record may have none.
        "other_labels": NAMES,
        "written_labels": NAMES,  # Where codes were rolled up, what the file had.
        "text": pl.String(),
        "findings": FINDINGS,
        "extras": NAMES,  # Further inputs, each as "column=value". Earlier visits are among them.
        # A benchmark's: its findings are complete, and their names a published vocabulary.
        "curated": pl.Boolean(),
    }
)
LABELS = "label", "other_labels", "written_labels"


def finding(
    symptom: str,
    status: Status = "present",
    source: Source = "explicit",
    quote: str | None = None,
    cue: str | None = None,
) -> dict[str, str | None]:
    return {"symptom": symptom, "status": status, "source": source, "quote": quote, "cue": cue}


def record_table(rows: Iterable[Mapping[str, Any]]) -> pl.DataFrame:
    """Missing fields are null, but a record without a group is in one of its own."""
    table = pl.DataFrame(list(rows), schema=RECORD)
    own_group = pl.int_range(pl.len(), dtype=pl.UInt32)
    return table.with_columns(
        pl.col("group").fill_null(own_group), pl.col("curated").fill_null(False)
    )


def as_records(table: pl.DataFrame) -> pl.DataFrame:
    """Just a record's fields. Those that the table lacks are null."""
    return table.select(
        (pl.col(name) if name in table else pl.lit(None).alias(name)).cast(kind)
        for name, kind in RECORD.items()
    )


def count_classes(records: pl.DataFrame) -> int:
    return records["label"].drop_nulls().n_unique()


def withhold_test_labels(records: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The records without their test labels, and those labels, for evaluation alone."""
    blinded = records.with_columns(pl.when("training").then(pl.col(LABELS)))
    return blinded, records.filter(~pl.col("training")).select(
        "id", "label", "other_labels", "group"
    )


def restore_test_labels(blinded: pl.DataFrame, test_labels: pl.DataFrame) -> pl.DataFrame:
    tested = (~blinded["training"]).arg_true()
    return blinded.with_columns(blinded["label"].clone().scatter(tested, test_labels["label"]))
