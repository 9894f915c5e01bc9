"""Users' own files, as records to train and test on."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.records import limits, sources, transcripts
from spkgdiag.records.contents import read_contents
from spkgdiag.records.diagnoses import with_classes, with_one_row_a_visit
from spkgdiag.records.formats import read_table
from spkgdiag.records.goal_sets import open_goal_set
from spkgdiag.records.groups import find_groups
from spkgdiag.records.history import with_earlier_diagnoses
from spkgdiag.records.layout import Layout, describe, find_layout
from spkgdiag.records.numbers import by_column, notations
from spkgdiag.records.schema import as_records
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.spelling import class_keys, name_key, numeric_class_notes, patient_keys
from spkgdiag.records.splits import split_by_class, split_by_time
from spkgdiag.records.table import Table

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
    parts = [_read_labelled(path, settings) for path in (settings.file, settings.test_file) if path]
    records = pl.concat(
        part.records.with_columns(training=number == 0) for number, part in enumerate(parts)
    )
    limits.refuse_many_records(settings.file, len(records))
    records = with_classes(records, settings.roll_up)
    limits.refuse_many_classes(settings.file, records)
    records = records.with_columns(find_groups(records))
    if settings.test_file:
        _refuse_shared_patients(records, settings)
        method = "as given"
    else:
        records, method = _split(records, settings)
    notes = [note for part in parts for note in part.notes]
    notes += numeric_class_notes(records["diagnoses"].explode()) * (not settings.roll_up)
    # Again, as only now is it known which spelling is the commonest in training.
    records = with_classes(records, settings.roll_up)
    notes += _kinds_of_input(records, settings.extras)
    records = with_earlier_diagnoses(records)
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
    if settings.test_file or any(getattr(settings, part) for part in COLUMNS):
        raise InputError(f"{settings.file} has no columns, and its own split. Give it alone.")
    (records, notes), method = open_goal_set(settings.file), "as given"
    limits.refuse_many_classes(settings.file, records)
    if records["training"].all():
        unknown = dict.fromkeys(("person", "particulars"), pl.lit(None, pl.UInt64))
        grouped = records.with_columns(find_groups(records.with_columns(**unknown)))
        records, method = _split(grouped, settings)
    return _summarised(records, DROPPED.to_frame(), notes, method, settings)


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
    records = read_contents(table, layout, settings.date_format, drops_unlabelled=True)
    records = with_one_row_a_visit(records, has_ids=bool(layout.id))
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
    if merged := len(table.rows) - len(records):
        notes.append(f"{table.path.name}: {merged:,} rows only add a diagnosis to another's visit")
    if not layout.patient and kept["id"].is_duplicated().any():
        notes.append(f"{table.path.name}: ids repeat; if they are patients' ids, set --patient")
    return Dataset(kept, dropped, notes)


def _reason_to_drop(settings: DatasetSettings) -> pl.Expr:
    empty = "no text or symptoms"
    if settings.text == transcripts.TEXT:
        empty = "transcript missing or empty"
    return (
        pl.when(pl.col("diagnoses").is_null())
        .then(pl.lit("no label"))
        .when(pl.col("text").is_null() & pl.col("findings").is_null())
        .then(pl.lit(empty))
        .when(pl.col("date").is_null() & bool(settings.date and not settings.test_file))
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
