"""Texts, symptom lists and data frames from Python, read just as a file's table is."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.records.diagnoses import with_labels
from spkgdiag.records.groups import find_groups
from spkgdiag.records.history import with_earlier_diagnoses
from spkgdiag.records.layout import find_layout
from spkgdiag.records.limits import refuse_many_classes
from spkgdiag.records.new_files import unlabelled_records
from spkgdiag.records.schema import as_records
from spkgdiag.records.settings import Columns, DatasetSettings
from spkgdiag.records.table import Table, tidy_table
from spkgdiag.records.user_files import labelled_records

LABEL = "the labels in y"
PLAIN = Columns(text="text", symptoms=("symptoms",))
"""Of the table that is made of texts and symptom lists."""
KINDS = "X must be a list of texts, a list of symptom lists, or a data frame."


def labels_of(y: Any) -> tuple[list[list[str]], dict[str, Any]]:
    """Each record's diagnoses as text, the main one first, and the label that each stands for."""
    given = np.asarray(y, object)
    if given.ndim not in (1, 2):
        raise InputError("y must have a diagnosis, or a list of them, for each record.")
    rows = [list(row) if _is_list(row) else [row] for row in given]
    if given.shape[1:] > (1,) and set(map(_cell, given.flat)) <= {"0", "1", "True", "False"}:
        raise InputError(
            "y has a column a class. Give each record's diagnoses, the main one first."
        )
    named = [{(_cell(label) or "").strip(): label for label in row} for row in rows]
    texts = [[text for text in row if text] if next(iter(row), "") else [] for row in named]
    return texts, {text: label for row in named for text, label in row.items()}


def training_records(
    given: Any, labels: list[list[str]], settings: DatasetSettings
) -> tuple[pl.DataFrame, Columns]:
    """Those that have an input, each with its `row`, and the columns of a frame that they were
    read from."""
    table, settings = _table(given, labels), replace(settings, label=LABEL)
    if not _is_frame(given):
        settings = replace(settings, text=PLAIN.text, symptoms=PLAIN.symptoms)
    layout = find_layout(table, settings, labelled=True)
    records = labelled_records(table, layout, settings, keeps_unlabelled=True).reported().records
    uses = records.select("diagnoses").with_row_index("record").explode("diagnoses")
    uses = uses.drop_nulls()
    records = with_earlier_diagnoses(with_labels(records, *uses))
    refuse_many_classes(Path("y"), records)
    records = records.with_columns(find_groups(records), training=True)
    text, symptoms, extras = (
        tuple(dict.fromkeys(column.name for column in part))
        for part in (layout.text, [*layout.lists, *layout.marks], layout.extras)
    )
    columns = Columns(
        None, next(iter(text), None), symptoms, extras, (), settings.patient, settings.date
    )
    read = as_records(records).with_columns(records["row"])
    return read, columns if _is_frame(given) else Columns()


def new_records(given: Any, columns: Columns, classes: Sequence[str] = ()) -> pl.DataFrame:
    """A frame must have the `columns` that training read."""
    named = columns if _is_frame(given) else PLAIN
    settings = DatasetSettings(Path("X"), **vars(named))
    return unlabelled_records(_table(given), settings, columns, classes).records


def _table(given: Any, labels: Iterable[list[str]] | None = None) -> Table:
    """`given` is a pandas or polars frame, or has a text or a list of symptoms for each patient.
    Rows are numbered from 0."""
    if isinstance(given, str | bytes | Mapping) or not hasattr(given, "__iter__"):
        raise InputError(KINDS)
    if _is_frame(given):
        columns = [(str(name), given[name]) for name in given.columns]
    else:
        items = list(given.flat if getattr(given, "shape", ())[1:] == (1,) else given)
        if not items or getattr(getattr(given, "dtype", None), "kind", "O") in "biuf":
            raise InputError(KINDS)
        texts = [item if isinstance(item, str) else None for item in items]
        lists = [item if _is_list(item) else None for item in items]
        columns = [("text", texts), ("symptoms", lists)]
    if labels is not None:
        columns.append((LABEL, labels))
    cells = [pl.Series(str(n), map(_cell, own), pl.String) for n, (_, own) in enumerate(columns)]
    if len({len(each) for each in cells}) > 1:
        raise InputError(f"X has {len(cells[0]):,} records and y {len(cells[-1]):,} labels.")
    rows = pl.int_range(len(cells[0]), eager=True)
    return tidy_table(Path("X"), [name for name, _ in columns], pl.DataFrame(cells), rows)


def _is_frame(given: Any) -> bool:
    return hasattr(given, "columns")


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _cell(value: Any) -> str | None:
    if _is_list(value):
        items = sorted(value) if isinstance(value, set | frozenset) else list(value)
        return json.dumps(value if isinstance(value, dict) else items, ensure_ascii=False)
    if isinstance(value, str):
        return value
    # What numpy and pandas put in a gap. Whole numbers become floats where there is one.
    return None if str(value) in ("None", "nan", "<NA>", "NaT") else str(value).removesuffix(".0")
