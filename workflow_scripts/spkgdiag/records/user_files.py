"""Users' own files, as records to train and test on."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.records import limits, sources, transcripts
from spkgdiag.records.contents import read_contents, read_labels
from spkgdiag.records.diagnoses import with_classes, with_one_row_a_visit
from spkgdiag.records.formats import read_table
from spkgdiag.records.goal_sets import open_goal_set
from spkgdiag.records.groups import find_groups
from spkgdiag.records.history import with_earlier_diagnoses
from spkgdiag.records.label_sheets import record_keys, with_sheets
from spkgdiag.records.layout import Layout, describe, find_layout
from spkgdiag.records.numbers import by_column, notations
from spkgdiag.records.schema import as_records
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.sides import (
    refuse_few_classes,
    refuse_nothing_to_test,
    refuse_shared_patients,
    with_sides,
    without_unlabelled_copies,
)
from spkgdiag.records.spelling import name_key, numeric_class_notes
from spkgdiag.records.table import Table
from spkgdiag.records.undiagnosed import are_remarks, in_footer, without_missing_marks

DROPPED = pl.Schema({"file": pl.String(), "row": pl.Int64(), "reason": pl.String()})
COLUMNS = "label", "text", "symptoms", "id", "patient", "date", "extras", "roll_up"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Dataset:
    records: pl.DataFrame
    dropped: pl.DataFrame
    """The rows that were left out, and why. It holds no patient's words."""
    notes: list[str]
    """How the files were read and split, for the user to check."""
    diagnoses: Callable[[], pl.Series] | None = None
    """Of records that were read without labels: a list for each, where the file has them."""

    def reported(self) -> "Dataset":
        """Log the notes. Every command gives this one account."""
        for note in self.notes:
            logger.info("%s", note)
        return self


def read_dataset(settings: DatasetSettings) -> Dataset:
    if sources.suffix_of(settings.file) in sources.PICKLES:
        return _read_goal_set(settings)
    parts = [_read_training(settings)]
    if settings.test_file:
        parts.append(_read_test(settings.test_file, settings))
    records = pl.concat(
        part.records.with_columns(training=number == 0) for number, part in enumerate(parts)
    )
    limits.refuse_many_records(settings.file, len(records))
    records = with_classes(records, settings.roll_up)
    refuse_few_classes(records.filter("training") if settings.test_file else records, settings)
    limits.refuse_many_classes(settings.file, records)
    records = records.with_columns(find_groups(records))
    if settings.test_file:
        method = "as given"
    else:
        records, method = with_sides(records, settings)
    records, tested_too = without_unlabelled_copies(records)
    if settings.test_file:
        refuse_shared_patients(records, settings)
    notes = [note for part in parts for note in part.notes] + _tally(settings.file, tested_too)
    written = records["diagnoses"].explode().drop_nulls()
    notes += numeric_class_notes(written) * (not settings.roll_up)
    # Again, as only now is it known which spelling is the commonest in training.
    records = with_classes(records, settings.roll_up)
    notes += _kinds_of_input(records, settings.extras)
    records = with_earlier_diagnoses(records)
    dropped = pl.concat([*(part.dropped for part in parts), tested_too])
    return _summarised(records, dropped, notes, method, settings)


def read_to_label(settings: DatasetSettings) -> Dataset:
    """All of a file's records as training ones, each with its `key` for a label sheet. The file
    need not have a diagnosis yet."""
    if sources.suffix_of(settings.file) in sources.PICKLES:
        raise InputError(f"Every record of {settings.file} has a diagnosis. Give a table.")
    table, layout, settings = _training_table(settings, needs_label=False)
    part = labelled_records(table, layout, settings, keeps_unlabelled=True)
    records = with_classes(part.records.with_columns(training=True), settings.roll_up)
    limits.refuse_many_classes(settings.file, records)
    records = with_earlier_diagnoses(records.with_columns(find_groups(records)))
    keys = record_keys(table, layout).gather(table.rows.search_sorted(records["row"]))
    return replace(part, records=as_records(records).with_columns(keys))


def _summarised(
    records: pl.DataFrame,
    dropped: pl.DataFrame,
    notes: list[str],
    how: str,
    settings: DatasetSettings,
) -> Dataset:
    refuse_few_classes(records.filter("training"), settings)
    refuse_nothing_to_test(records, settings)
    tested = (~records["training"]).sum()
    summary = f"split {how}: {len(records) - tested} training and {tested} test records"
    if unlabelled := records["label"].null_count():
        summary += f"; {unlabelled} of the training records have no diagnosis, and help to learn"
    return Dataset(as_records(records), dropped, [*notes, summary])


def _kinds_of_input(records: pl.DataFrame, extras: Sequence[str]) -> list[str]:
    columns = by_column(records.filter("training")["extras"].explode().drop_nulls().unique().sort())
    numbers, several = notations(columns), (records["other_labels"].list.len() > 0).sum()
    kinds = {
        "numbers": [name for name in extras if name_key(name) in numbers],
        "categories": [name for name in extras if name_key(name) not in numbers],
    }
    notes = [f"read as {kind}: {', '.join(names)}" for kind, names in kinds.items() if names]
    return notes + [f"{several:,} records have several diagnoses"] * bool(several)


def _read_goal_set(settings: DatasetSettings) -> Dataset:
    if any(getattr(settings, part) for part in (*COLUMNS, "test_file", "label_sheets")):
        raise InputError(f"{settings.file} has no columns, and its own split. Give it alone.")
    (records, notes), method = open_goal_set(settings.file), "as given"
    limits.refuse_many_classes(settings.file, records)
    if records["training"].all():
        unknown = dict.fromkeys(("person", "particulars"), pl.lit(None, pl.UInt64))
        grouped = records.with_columns(find_groups(records.with_columns(**unknown)))
        records, method = with_sides(grouped, settings)
    return _summarised(records, DROPPED.to_frame(), notes, method, settings)


def _read_training(settings: DatasetSettings) -> Dataset:
    table, layout, settings = _training_table(settings, needs_label=not settings.label_sheets)
    return labelled_records(table, layout, settings, keeps_unlabelled=True)


def _training_table(
    settings: DatasetSettings, needs_label: bool
) -> tuple[Table, Layout, DatasetSettings]:
    if not sources.existing(path := settings.file).is_dir():
        table = read_table(path, settings)
    else:
        if needs_label or sources.label_table(path, settings.label_table):
            table, _ = transcripts.labelled_transcripts(path, settings, keeps_unnamed=True)
        else:
            table = transcripts.unlabelled_transcripts(path, settings.encoding)
        settings = replace(settings, text=transcripts.TEXT)
    layout = find_layout(table, settings, labelled=True, needs_label=needs_label)
    return *with_sheets(*without_missing_marks(table, layout), settings.label_sheets), settings


def _read_test(path: Path, settings: DatasetSettings) -> Dataset:
    unnamed: list[Path] = []
    if sources.existing(path).is_dir():
        table, unnamed = transcripts.labelled_transcripts(path, settings)
        settings = replace(settings, text=transcripts.TEXT)
    else:
        table = read_table(path, settings)
    return labelled_records(table, find_layout(table, settings, labelled=True), settings, unnamed)


def labelled_records(
    table: Table,
    layout: Layout,
    settings: DatasetSettings,
    unnamed: Sequence[Path] = (),
    keeps_unlabelled: bool = False,
) -> Dataset:
    """Those that can be learnt from or scored, not yet grouped or split."""
    labels = read_labels(table, layout.label)
    skipped = are_remarks(table, labels) if keeps_unlabelled else labels.is_null()
    try:
        records = read_contents(table, layout, labels, settings.date_format, skipped)
    except InputError:  # A row of sums need not say that it is one.
        skipped |= in_footer(labels)
        records = read_contents(table, layout, labels, settings.date_format, skipped)
    records = with_one_row_a_visit(records.with_columns(skipped=skipped), has_ids=bool(layout.id))
    records = records.with_columns(reason=_reason_to_drop(settings))
    strays = [(str(file), None, "not in the label table") for file in unnamed]
    dropped = records.select(DROPPED.names()).drop_nulls("reason")
    dropped = pl.concat([dropped, pl.DataFrame(strays, DROPPED, orient="row")])
    kept, tally = records.filter(pl.col("reason").is_null()), _tally(table.path, dropped)
    if kept.is_empty():
        raise InputError(f"{tally[0]}, which leaves no usable record. Check its columns.")
    notes = describe(table, layout) + tally
    if merged := len(table.rows) - len(records):
        notes.append(f"{table.path.name}: {merged:,} rows only add a diagnosis to another's visit")
    if not layout.patient and kept["id"].is_duplicated().any():
        notes.append(f"{table.path.name}: ids repeat; if they are patients' ids, set --patient")
    return Dataset(kept, dropped, notes)


def _tally(path: Path, dropped: pl.DataFrame) -> list[str]:
    reasons = dropped.group_by("reason", maintain_order=True).len().iter_rows()
    tally = ", ".join(f"{count} ({reason})" for reason, count in reasons)
    return [f"{path.name}: dropped {tally}"] * bool(tally)


def _reason_to_drop(settings: DatasetSettings) -> pl.Expr:
    empty, splits_by_time = "no text or symptoms", bool(settings.date and not settings.test_file)
    if settings.text == transcripts.TEXT:
        empty = "transcript missing or empty"
    return (
        pl.when("skipped")
        .then(pl.lit("no label"))
        .when(pl.col("text").is_null() & pl.col("findings").is_null())
        .then(pl.lit(empty))
        .when(pl.col("date").is_null() & pl.col("diagnoses").is_not_null() & splits_by_time)
        .then(pl.lit("no date"))
    )
