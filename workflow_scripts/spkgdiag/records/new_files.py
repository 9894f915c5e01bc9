"""Files that are given to a trained model, and are read by the columns that it knows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.records import sources, transcripts
from spkgdiag.records.contents import read_contents, read_labels
from spkgdiag.records.diagnoses import with_classes
from spkgdiag.records.formats import is_transcript, read_table
from spkgdiag.records.goal_sets import open_goal_set
from spkgdiag.records.groups import find_groups
from spkgdiag.records.history import with_earlier_diagnoses
from spkgdiag.records.layout import Layout, describe, find_layout, outcomes, unused, usual_labels
from spkgdiag.records.schema import LABELS, as_records
from spkgdiag.records.settings import Columns, DatasetSettings
from spkgdiag.records.spelling import name_key
from spkgdiag.records.table import Table
from spkgdiag.records.user_files import DROPPED, Dataset, labelled_records


def read_unlabelled(
    path: Path,
    text: str | None = None,
    usual: Columns | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    label: str | None = None,
    classes: Sequence[str] = (),
) -> Dataset:
    """Every record in file order, each in a group of its own, with no label. `usual` are the
    columns that a model was trained on, and `classes` its diseases."""
    if sources.suffix_of(path) in sources.PICKLES:
        records, notes = open_goal_set(path)
        unlabelled = records.with_columns(label=pl.lit(None, pl.String), training=False)
        return Dataset(
            unlabelled,
            DROPPED.to_frame(),
            notes,
            lambda: records.select(pl.concat_list("label")).to_series(),
        )
    usual = usual or Columns()
    given = DatasetSettings(path, label=label, text=text, sheet=sheet, encoding=encoding)
    expected = _expected(given, usual)
    if sources.existing(path).is_dir() or (not text and is_transcript(path, expected)):
        table = transcripts.unlabelled_transcripts(path, encoding)
        return unlabelled_records(table, DatasetSettings(path, text=transcripts.TEXT), usual)
    table = read_table(path, expected)
    return unlabelled_records(table, _held(given, usual, table), usual, classes)


def unlabelled_records(
    table: Table, settings: DatasetSettings, usual: Columns, classes: Sequence[str] = ()
) -> Dataset:
    """A diagnosis in the table is read only as the history of that patient's later visits."""
    layout = find_layout(table, settings, labelled=False)
    labels = layout.label or outcomes(unused(table, layout))
    if not (layout.date and layout.patient):
        layout = replace(layout, label=[], date=[])
    elif not layout.label:
        layout = replace(layout, label=usual_labels(table, unused(table, layout)))
    records = read_contents(table, layout, read_labels(table, layout.label), settings.date_format)
    records = records.with_columns(training=False).with_row_index("group")
    if layout.label:
        labelled = with_classes(records, settings.roll_up, classes)
        records = with_earlier_diagnoses(labelled).drop(LABELS)
    notes = [*describe(table, layout), *_lacking(table, layout, usual)]
    return Dataset(
        as_records(records), DROPPED.to_frame(), notes, lambda: read_labels(table, labels)
    )


def read_labelled(
    given: DatasetSettings, usual: Columns, classes: Sequence[str], by: Sequence[str] = ()
) -> tuple[Dataset, pl.DataFrame]:
    """Records to score a model on, with labels in the spelling of its `classes`, and each one's
    cell in the columns `by`. Of a goal set with a split, they are its test records."""
    path, unnamed = given.file, list[Path]()
    if sources.suffix_of(path) in sources.PICKLES:
        if by:
            raise InputError(f"{path} has no columns. Leave out --by.")
        records, notes = open_goal_set(path)
        tested = records if records["training"].all() else records.filter(~pl.col("training"))
        return Dataset(tested, DROPPED.to_frame(), notes), pl.DataFrame()
    if sources.existing(path).is_dir():
        table, unnamed = transcripts.labelled_transcripts(path, _expected(given, usual))
        given = replace(given, text=transcripts.TEXT)
    else:
        table = read_table(path, _expected(given, usual))
    settings = replace(_held(given, usual, table), test_file=path)
    layout, columns = find_layout(table, settings, labelled=True), [table.named(n)[0] for n in by]
    part = labelled_records(table, layout, settings, unnamed)
    records = part.records.with_columns(find_groups(part.records), training=False)
    records = with_earlier_diagnoses(with_classes(records, settings.roll_up, classes))
    places = table.rows.search_sorted(records["row"])
    subgroups = pl.DataFrame({column.name: column.cells.gather(places) for column in columns})
    notes = [*part.notes, *_lacking(table, layout, usual)]
    return Dataset(as_records(records), part.dropped, notes), subgroups


def _expected(given: DatasetSettings, usual: Columns) -> DatasetSettings:
    """What the user names now stands over what training was told."""
    return replace(
        given, **{part: getattr(given, part) or own for part, own in vars(usual).items()}
    )


def _held(given: DatasetSettings, usual: Columns, table: Table) -> DatasetSettings:
    """With those of the usual columns that the table has."""
    keys = {column.key for column in table.columns}

    def held(*names: str | None) -> tuple[str, ...]:
        return tuple(name for name in names if name and name_key(name) in keys)

    single = "id", "text", "patient", "date"
    named: dict[str, Any] = {part: next(iter(held(getattr(usual, part))), None) for part in single}
    named |= {"symptoms": held(*usual.symptoms), "extras": held(*usual.extras)}
    label = held(*usual.label) if held(*usual.label[:1]) else ()
    return _expected(given, replace(usual, label=label, **named))


def _lacking(table: Table, layout: Layout, usual: Columns) -> Iterator[str]:
    """A line for each of the model's inputs that the file lacks. A misspelt one is an error."""
    keys, spare = {c.key for c in table.columns}, {c.key: c.name for c in unused(table, layout)}
    for name in (*usual.symptoms, *usual.extras):
        if name_key(name) in keys:
            continue
        if close := get_close_matches(name_key(name), spare, n=1, cutoff=0.8):
            raise InputError(
                f"{table.path} has no column '{name}', which the model reads, but has "
                f"'{spare[close[0]]}'. Rename that, or add '{name}' and leave it empty."
            )
        yield f"{table.path.name}: missing the column '{name}', so the model answers without it"
    if usual.date and not (layout.date and layout.patient):
        yield (
            f"{table.path.name}: without the patient's id and '{usual.date}', "
            "the model answers without earlier visits"
        )
