"""Sheets in which a clinician diagnoses some of a file's records."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.common.frames import save_csv
from spkgdiag.records.formats import read_table
from spkgdiag.records.layout import Layout, outcomes, with_main_labels
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.sources import existing
from spkgdiag.records.spelling import fold, name_key
from spkgdiag.records.table import Column, Table
from spkgdiag.records.undiagnosed import are_missing_marks

DIAGNOSIS, KEY = "diagnosis", "record key"


def record_keys(table: Table, layout: Layout) -> pl.Series:
    """A digest of each row's cells but its diagnoses. Unlike an id or a row's number, it survives
    a spreadsheet's arithmetic and a sort."""
    skipped = {id(column) for column in (*layout.label, *outcomes(table.columns))}
    columns = sorted((c for c in table.columns if id(c) not in skipped), key=lambda c: c.key)
    cells = (pl.format("{}={}", pl.lit(column.key), column.cells) for column in columns)
    rows = pl.select(row=pl.concat_str(cells, separator="\t", ignore_nulls=True))
    numbered = rows.select(pl.format("{}\t{}", "row", pl.int_range(pl.len()).over("row")))
    digests = (hashlib.blake2b(row.encode(), digest_size=8) for row in numbered.to_series())
    return pl.Series("key", [f"k{digest.hexdigest()}" for digest in digests], pl.String)


def refuse_unfit_sheet(path: Path) -> None:
    if path.suffix.lower() != ".csv":
        raise InputError(f"The sheet is a CSV file. Name it {path.stem}.csv.")
    if path.exists():
        raise InputError(f"{path} exists, and may hold diagnoses. Name a new sheet.")


def save_sheet(path: Path, records: pl.DataFrame) -> None:
    """The `records` have their `key`. It holds no guess, which would sway the clinician."""
    symptom, status = (pl.element().struct.field(name) for name in ("symptom", "status"))
    stated = pl.when(status == "present").then(symptom).otherwise(symptom + " (" + status + ")")
    shown = records.select(
        "patient",
        pl.col("date").dt.date().cast(pl.String),
        "text",
        symptoms=pl.col("findings").list.eval(stated).list.join("; ").replace("", None),
        extras=pl.col("extras").list.join("; ").replace("", None),
    )
    blank = pl.lit(None, pl.String).alias(DIAGNOSIS)
    filled = (column for column in shown if column.count())
    save_csv(path, records.select("id", blank, *filled, pl.col("key").alias(KEY)), for_excel=True)


def with_sheets(table: Table, layout: Layout, sheets: Sequence[Path]) -> tuple[Table, Layout]:
    """With the sheets' diagnoses in the column of the main one, which is added if there is none."""
    if not sheets:
        note = "found no column of diagnoses; if it has one, name it with --label"
        return table if layout.label else replace(table, notes=[*table.notes, note]), layout
    empty = Column("the sheets", pl.repeat(None, len(table.rows), dtype=pl.String, eager=True))
    main, *others = layout.label or [empty]
    labels, notes = main.cells.to_list(), list(table.notes)
    for path in sheets:
        given = _diagnosed(read_table(existing(path), DatasetSettings(path)), table, layout)
        for place, diagnosis, row in given.select("place", "diagnosis", "row").rows():
            if labels[place] and labels[place].casefold() != diagnosis.casefold():
                raise InputError(
                    f"{path}, row {row}: that record already has the diagnosis '{labels[place]}', "
                    f"in {table.path} or in a sheet. Keep only the right one."
                )
            labels[place] = labels[place] or diagnosis
        notes.append(f"{len(given):,} diagnoses from {path.name}")
    layout = replace(layout, label=[main, *others])
    return with_main_labels(replace(table, notes=notes), layout, pl.Series(labels, dtype=pl.String))


def _diagnosed(sheet: Table, table: Table, layout: Layout) -> pl.DataFrame:
    """The sheet's filled rows, each with its record's `place` in the table."""
    by_key = any(column.key == name_key(KEY) for column in sheet.columns)
    ids = layout.id[0].cells if layout.id else table.rows.cast(pl.String)
    names = record_keys(table, layout) if by_key else ids.fill_null(table.rows.cast(pl.String))
    places = fold(names).to_frame("name").with_row_index("place").group_by("name").agg("place")
    given = pl.select(
        name=fold(sheet.named(KEY if by_key else "id")[0].cells),
        diagnosis=(outcomes(sheet.columns) or sheet.named(DIAGNOSIS))[0].cells,
        row=sheet.rows,
    ).drop_nulls("diagnosis")
    given = given.remove(are_missing_marks(given["diagnosis"]))
    matched = given.join(places, "name", "left", maintain_order="left")
    for row, found in matched.select("row", pl.col("place").list.len().fill_null(0)).rows():
        if found != 1:
            remedy = f"If the file has changed, delete the column '{KEY}' to go by the ids"
            raise InputError(
                f"{sheet.path}, row {row}: {found or 'no'} records of {table.path} have that "
                + (f"key. {remedy}." if by_key else "id. Check the id, and --id.")
            )
    return matched.with_columns(pl.col("place").list.first())
