"""Which of a user's records are for training and which for testing, and what each side needs."""

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.spelling import class_keys, patient_keys
from spkgdiag.records.splits import split_by_class, split_by_time


def with_sides(records: pl.DataFrame, settings: DatasetSettings) -> tuple[pl.DataFrame, str]:
    """Also how they were split. Those without a diagnosis are all for training."""
    labelled = records.drop_nulls("label")
    groups, fraction = labelled["group"].to_numpy(), settings.test_fraction
    if settings.date:
        training = split_by_time(labelled["date"].to_numpy(), groups, fraction)
        first_test = labelled["date"].filter(~training).dt.date().min()
        method = f"by time, testing from {first_test!s}"
    else:
        labels = class_keys(labelled["label"]).to_numpy()
        training = split_by_class(labels, groups, fraction, settings.split_seed)
        method = "by class"
    if (distinct := records["group"].n_unique()) < len(records):
        method += f", in {distinct} groups of one patient's visits or repeated records"
    sides = records["label"].is_null().scatter(records["label"].is_not_null().arg_true(), training)
    return records.with_columns(training=sides), method


def without_unlabelled_copies(records: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Also those left out. No test patient is in the graph, even by a visit with no diagnosis."""
    is_copy = pl.col("label").is_null() & ~pl.col("training").all().over("group")
    reason = pl.lit("no label, and the patient is a test patient")
    return records.remove(is_copy), records.filter(is_copy).select("file", "row", reason=reason)


def refuse_shared_patients(records: pl.DataFrame, settings: DatasetSettings) -> None:
    known = records.with_columns(key=patient_keys(records["patient"])).drop_nulls("key")
    shared = known.filter(~pl.col("training") & pl.col("training").any().over("key"))
    if len(shared):
        first = shared.row(0, named=True)
        raise InputError(
            f"{first['file']}, row {first['row']}: patient '{first['patient']}' is also in "
            f"{settings.file} ({shared['key'].n_unique()} shared in all). Keep each patient in "
            "one file, or give a single file and let it be split."
        )


def refuse_few_classes(training: pl.DataFrame, settings: DatasetSettings) -> None:
    if len(classes := training["label"].drop_nulls().unique()) == 1:
        raise InputError(
            f"{settings.file} leaves only the class '{classes[0]}' to train on. "
            "Add records of another diagnosis, or check --label."
        )
    if classes.is_empty():
        raise InputError(
            f"No record of {settings.file} has a diagnosis. Check --label, or let "
            "`spkgdiag to-label` choose some to diagnose."
        )


def refuse_nothing_to_test(records: pl.DataFrame, settings: DatasetSettings) -> None:
    if records["training"].all():
        count = records.drop_nulls("label")["group"].n_unique()
        cause = "all were first seen on one date" if settings.date else "no class has a second"
        raise InputError(
            f"{settings.file} leaves nothing to test on: of its {count} distinct patients or "
            f"records with a diagnosis, {cause}. Add records, or give a test file with --test."
        )
