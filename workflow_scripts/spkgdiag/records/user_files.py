"""Users' own files, as records."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.records import limits, sources, transcripts
from spkgdiag.records.column_names import USUAL_NAMES
from spkgdiag.records.contents import read_contents
from spkgdiag.records.formats import is_transcript, read_table
from spkgdiag.records.goal_sets import open_goal_set
from spkgdiag.records.groups import find_groups, patient_keys
from spkgdiag.records.layout import Layout, describe, find_layout, unused
from spkgdiag.records.schema import RECORD
from spkgdiag.records.settings import Columns, DatasetSettings
from spkgdiag.records.spelling import class_keys, class_names, name_key, numeric_class_notes
from spkgdiag.records.splits import split_by_class, split_by_time
from spkgdiag.records.table import Table

DROPPED = pl.Schema({"file": pl.String(), "row": pl.Int64(), "reason": pl.String()})
COLUMNS = "label", "text", "symptoms", "id", "patient", "date", "extras"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Dataset:
    records: pl.DataFrame
    dropped: pl.DataFrame
    """The rows that were left out, and why. It holds no patient's words."""
    notes: list[str]
    """How the files were read and split, for the user to check."""
    labels: pl.Series | None = None
    """Of records read without them, where the file has them all the same."""

    def reported(self) -> "Dataset":
        """Log the notes. Every command gives this one account."""
        for note in self.notes:
            logger.info("%s", note)
        return self


def read_dataset(settings: DatasetSettings) -> Dataset:
    if sources.suffix_of(settings.file) in sources.PICKLES:
        return _read_goal_set(settings)
    if settings.test_file:
        settings = replace(settings, date=None)
    parts = [_read_labelled(path, settings) for path in (settings.file, settings.test_file) if path]
    records = pl.concat(
        part.records.with_columns(training=number == 0) for number, part in enumerate(parts)
    )
    limits.refuse_many_records(settings.file, len(records))
    limits.refuse_many_classes(settings.file, class_keys(records["label"]).n_unique())
    records = records.with_columns(find_groups(records))
    if settings.test_file:
        _refuse_shared_patients(records, settings)
        method = "as given"
    else:
        records, method = _split(records, settings)
    notes = [
        *(note for part in parts for note in part.notes),
        *numeric_class_notes(records["label"]),
    ]
    records = records.with_columns(label=class_names(records["label"], records["training"]))
    return _summarised(records, pl.concat(part.dropped for part in parts), notes, method, settings)


def _summarised(
    records: pl.DataFrame,
    dropped: pl.DataFrame,
    notes: list[str],
    how: str,
    settings: DatasetSettings,
) -> Dataset:
    _refuse_too_little(records, settings)
    tested = (~records["training"]).sum()
    summary = f"split {how}: {len(records) - tested} training and {tested} test records"
    return Dataset(records.select(RECORD.names()).cast(RECORD), dropped, [*notes, summary])


def read_unlabelled(
    path: Path,
    text: str | None = None,
    usual: Columns | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    label: str | None = None,
) -> Dataset:
    """Every record in file order, each in a group of its own, with no label. `usual` are the
    columns that a model was trained on."""
    if sources.suffix_of(path) in sources.PICKLES:
        records, notes = open_goal_set(path)
        unlabelled = records.with_columns(label=pl.lit(None, pl.String), training=False)
        return Dataset(unlabelled, DROPPED.to_frame(), notes, records["label"])
    usual = usual or Columns()
    settings = DatasetSettings(path, text=text, sheet=sheet, encoding=encoding)
    expected = replace(settings, **vars(replace(usual, text=text or usual.text)))
    if sources.existing(path).is_dir() or (not text and is_transcript(path, expected)):
        table = transcripts.unlabelled_transcripts(path, encoding)
        settings = DatasetSettings(path, text=transcripts.TEXT)
    else:
        table = read_table(path, expected)
        settings = _with_usual(settings, usual, table)
    return unlabelled_records(table, settings, usual, label)


def unlabelled_records(
    table: Table, settings: DatasetSettings, usual: Columns, label: str | None = None
) -> Dataset:
    layout = find_layout(table, settings, labelled=False)
    records = _contents(table, layout, None).with_row_index("group")
    records = records.with_columns(training=False).select(RECORD.names()).cast(RECORD)
    notes = [*describe(table, layout), *_lacking(table, layout, usual)]
    spare = (column for column in unused(table, layout) if column.key in USUAL_NAMES["label"])
    outcome = table.named(label)[0] if label else next(spare, None)
    labels = outcome.cells if outcome else records["label"]
    return Dataset(records, DROPPED.to_frame(), notes, labels)


def _read_goal_set(settings: DatasetSettings) -> Dataset:
    if settings.test_file or any(getattr(settings, part) for part in COLUMNS):
        raise InputError(f"{settings.file} has no columns, and its own split. Give it alone.")
    (records, notes), method = open_goal_set(settings.file), "as given"
    limits.refuse_many_classes(settings.file, records["label"].n_unique())
    if records["training"].all():
        unknown = dict.fromkeys(("person", "particulars"), pl.lit(None, pl.UInt64))
        grouped = records.with_columns(find_groups(records.with_columns(**unknown)))
        records, method = _split(grouped, settings)
    return _summarised(records, DROPPED.to_frame(), notes, method, settings)


def _with_usual(settings: DatasetSettings, usual: Columns, table: Table) -> DatasetSettings:
    keys = {column.key for column in table.columns}

    def held(*names: str | None) -> tuple[str, ...]:
        return tuple(name for name in names if name and name_key(name) in keys)

    return replace(
        settings,
        id=next(iter(held(usual.id)), None),
        text=settings.text or next(iter(held(usual.text)), None),
        symptoms=held(*usual.symptoms),
        extras=held(*usual.extras),
    )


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


def _contents(table: Table, layout: Layout, date_format: str | None) -> pl.DataFrame:
    records = read_contents(table, layout, date_format)
    limits.refuse_oversized(records, lambda record: f"{table.path}, row {table.rows[record]}")
    return records


def _read_labelled(path: Path, settings: DatasetSettings) -> Dataset:
    unnamed: list[Path] = []
    if sources.existing(path).is_dir():
        table, unnamed = transcripts.labelled_transcripts(path, settings)
        settings = replace(settings, text=transcripts.TEXT)
    else:
        table = read_table(path, settings)
    return labelled_records(table, find_layout(table, settings, labelled=True), settings, unnamed)


def labelled_records(
    table: Table, layout: Layout, settings: DatasetSettings, unnamed: Sequence[Path] = ()
) -> Dataset:
    """Those that can be learnt from, not yet grouped or split."""
    records = _contents(table, layout, settings.date_format)
    records = records.with_columns(reason=_reason_to_drop(settings))
    strays = [(str(file), None, "not in the label table") for file in unnamed]
    dropped = records.select(DROPPED.names()).drop_nulls("reason")
    dropped = pl.concat([dropped, pl.DataFrame(strays, DROPPED, orient="row")])
    reasons = dropped.group_by("reason", maintain_order=True).len().iter_rows()
    tally = ", ".join(f"{count} ({reason})" for reason, count in reasons)
    kept = records.filter(pl.col("reason").is_null())
    if kept.is_empty():
        raise InputError(f"{table.path} has no usable record: dropped {tally}. Check its columns.")
    notes = describe(table, layout) + ([f"{table.path.name}: dropped {tally}"] if tally else [])
    if not layout.patient and kept["id"].is_duplicated().any():
        notes.append(f"{table.path.name}: ids repeat; if they are patients' ids, set --patient")
    return Dataset(kept, dropped, notes)


def _reason_to_drop(settings: DatasetSettings) -> pl.Expr:
    empty = "no text or symptoms"
    if settings.text == transcripts.TEXT:
        empty = "transcript missing or empty"
    return (
        pl.when(pl.col("label").is_null())
        .then(pl.lit("no label"))
        .when(pl.col("text").is_null() & pl.col("findings").is_null())
        .then(pl.lit(empty))
        .when(pl.col("date").is_null() & bool(settings.date))
        .then(pl.lit("no date"))
    )


def _split(records: pl.DataFrame, settings: DatasetSettings) -> tuple[pl.DataFrame, str]:
    groups, fraction = records["group"].to_numpy(), settings.test_fraction
    if settings.date:
        training = split_by_time(records["date"].to_numpy(), groups, fraction)
        first_test = records["date"].filter(~training).dt.date().min()
        method = f"by time, testing from {first_test!s}"
    else:
        labels = class_keys(records["label"]).to_numpy()
        training = split_by_class(labels, groups, fraction, settings.split_seed)
        method = "by class"
    if (distinct := records["group"].n_unique()) < len(records):
        method += f", in {distinct} groups of one patient's visits or repeated records"
    return records.with_columns(training=training), method


def _refuse_shared_patients(records: pl.DataFrame, settings: DatasetSettings) -> None:
    known = records.with_columns(key=patient_keys(records["patient"])).drop_nulls("key")
    shared = known.filter(~pl.col("training") & pl.col("training").any().over("key"))
    if len(shared):
        first = shared.row(0, named=True)
        raise InputError(
            f"{first['file']}, row {first['row']}: patient '{first['patient']}' is also in "
            f"{settings.file} ({shared['key'].n_unique()} shared in all). Keep each patient in "
            "one file, or give a single file and let it be split."
        )


def _refuse_too_little(records: pl.DataFrame, settings: DatasetSettings) -> None:
    classes = records.filter("training")["label"].unique()
    if len(classes) < 2:
        raise InputError(
            f"{settings.file} leaves only the class '{classes[0]}' to train on. "
            "Add records of another diagnosis, or check --label."
        )
    if records["training"].all():
        cause = "all were first seen on one date" if settings.date else "no class has a second"
        raise InputError(
            f"{settings.file} leaves nothing to test on: of its {records['group'].n_unique()} "
            f"distinct patients or records, {cause}. Add records, or give a test file with --test."
        )
