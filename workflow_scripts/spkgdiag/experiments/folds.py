"""Cross-validation folds of the training records. Test records take no part."""

from collections.abc import Iterator

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.methods.base import class_numbers, classes_of
from spkgdiag.records.schema import withhold_test_labels
from spkgdiag.records.splits import cross_validation_folds


def folds_of(
    records: pl.DataFrame, count: int, repeat: int
) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """Each fold as `ingest` gives a dataset: its records, and the held-out labels apart."""
    training = records.filter("training")
    is_labelled = training["label"].is_not_null()
    if (groups := training["group"].filter(is_labelled).n_unique()) < 2 * count:
        raise InputError(
            f"{groups} training patients with a diagnosis are too few for {count} folds. "
            "Lower cross_validation.folds, or set cross_validation.repeats to 0."
        )
    labels = class_numbers(training["label"], classes_of(training["label"]))
    # Repeats start at 1, so that none has the folds in which the baselines choose their settings.
    folds = cross_validation_folds(labels, training["group"].to_numpy(), count, seed=repeat)
    for fold in range(count):
        split = training.with_columns(training=folds != fold)
        yield withhold_test_labels(split.filter(is_labelled | pl.col("training")))
