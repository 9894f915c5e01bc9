"""A visit's diagnoses, the main one first: in columns, in one cell, or in a row each."""

import ast
import re
from collections.abc import Sequence

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.records.icd import BARE_CODE, rolled_up
from spkgdiag.records.limits import DIAGNOSES_A_RECORD
from spkgdiag.records.schema import NAMES
from spkgdiag.records.settings import RollUp
from spkgdiag.records.spelling import PLACEHOLDERS, class_keys, class_names, fold
from spkgdiag.records.table import Table

_LISTED = re.compile(r"""\[\s*(["'{\[\]]|null|[\d.,\s]+\]$)|\{\s*["'}]""")
_NAME = r"(?:[(（][^()（）]*[)）]|&#?\w+;|[^{}])+"
"""Up to one of some separators, which count for nothing in brackets or in HTML's escapes."""
_BETWEEN_SEMICOLONS, _BETWEEN_COMMAS = (re.compile(_NAME.format(s)) for s in (";；|\n", ",，、"))


def read_diagnoses(table: Table, columns: Sequence[pl.Series]) -> pl.Series:
    """A list for each record. It is null where the first column, the main diagnosis, is empty."""
    if not columns:
        return pl.repeat(None, len(table.rows), dtype=NAMES, eager=True)
    first, *later = (_lists(table, cells) for cells in columns)
    is_name = ~pl.element().str.to_lowercase().is_in([*PLACEHOLDERS, "0"])
    others = (each.fill_null([]).list.filter(is_name) for each in later)
    return pl.select(pl.when(first.list.len() > 0).then(pl.concat_list(first, *others))).to_series()


def _lists(table: Table, cells: pl.Series) -> pl.Series:
    distinct, names = cells.drop_nulls().unique(maintain_order=True), []
    for cell in distinct:
        try:
            names.append(_names(cell))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError) as error:
            message = "the label is no diagnosis or plain list of them. Write it as flu; asthma."
            raise table.fault(cells.index_of(cell) or 0, message) from error
    lists = pl.DataFrame({"cell": distinct, "names": pl.Series(names, dtype=NAMES)})
    return cells.to_frame("cell").join(lists, "cell", "left", maintain_order="left")["names"]


def _names(cell: str) -> list[str]:
    if not _LISTED.match(cell):
        return _parts(_BETWEEN_SEMICOLONS, cell)
    listed = ast.literal_eval(cell)  # JSON's lists, and those that pandas saves.
    if not isinstance(listed, list) or not all(isinstance(n, str | int | float) for n in listed):
        raise TypeError
    return [name for item in listed if (name := str(item).strip())]


def _parts(pattern: re.Pattern[str], cell: str) -> list[str]:
    return [name for part in pattern.findall(cell) if (name := part.strip())]


def with_one_row_a_visit(records: pl.DataFrame, has_ids: bool) -> pl.DataFrame:
    """Rows of one visit that differ in their diagnosis become one record, in their `rank` order.
    Where an id mostly comes back with other inputs it is a patient's, and names no visit."""
    visit = pl.struct("patient", "date", *["id"] * has_ids).hash()
    is_known = pl.lit(has_ids) | (pl.col("patient").is_not_null() & pl.col("date").is_not_null())
    keyed = records.with_columns(visit=pl.when(is_known).then(visit))
    is_repeated = pl.col("visit").is_not_null() & pl.col("visit").is_duplicated()
    has_label = pl.col("diagnoses").is_not_null()
    repeats = keyed.filter(is_repeated & has_label)
    if repeats.is_empty():
        return records
    symptoms = pl.col("findings").list.eval(pl.element().struct.field("symptom")).list.join("\t")
    said = pl.concat_str("text", symptoms, separator="\n", ignore_nulls=True).replace("", None)
    # A visit's further row with an empty diagnosis is no second patient.
    keyed = keyed.remove(is_repeated & ~has_label & has_label.any().over("visit", said))
    visits = (
        repeats.with_columns(said=said)
        .group_by("visit")
        .agg(
            pl.col("diagnoses").sort_by("rank", "row").list.explode().alias("merged"),
            kept=pl.col("row").sort_by(pl.col("said").is_null(), "row").first(),
            agrees=pl.col("said").drop_nulls().n_unique() == 1,
            differs=pl.col("diagnoses").list.first().n_unique() > 1,
        )
    )
    if 2 * visits["agrees"].sum() <= len(visits):
        return keyed.select(records.columns)
    joined = keyed.join(visits.filter("agrees", "differs"), "visit", "left", maintain_order="left")
    return (
        joined.filter(pl.col("kept").is_null() | (pl.col("kept") == pl.col("row")))
        .with_columns(diagnoses=pl.coalesce("merged", "diagnoses"))
        .select(records.columns)
    )


def with_classes(
    records: pl.DataFrame, roll_up: RollUp | None, known: Sequence[str] = ()
) -> pl.DataFrame:
    """The records' `diagnoses` as a `label` and `other_labels`, each in its class's one spelling:
    that of a model's `known` classes, or else the commonest in training."""
    uses = records.select("file", "row", "training", name="diagnoses").with_row_index("record")
    uses = _split_at_commas(uses.explode("name").drop_nulls("name"), known)
    written = uses["name"]
    if roll_up:
        uses = uses.with_columns(name=_rolled_up(uses, roll_up, known))
    preferred = pl.concat([pl.repeat(True, len(known), eager=True), uses["training"]])
    spelt = class_names(pl.concat([pl.Series(known, dtype=pl.String), uses["name"]]), preferred)
    return with_labels(records, uses["record"], spelt[len(known) :], written if roll_up else None)


def with_labels(
    records: pl.DataFrame, places: pl.Series, classes: pl.Series, written: pl.Series | None = None
) -> pl.DataFrame:
    """Each of `classes` belongs to the record at one of the `places`."""
    uses = pl.select(record=places, name=classes, written=pl.lit(written, pl.String))
    names = pl.col("name").unique(maintain_order=True)
    labels = uses.group_by("record").agg(
        label=names.first(),
        other_labels=names.slice(1),
        written_labels=pl.col("written").drop_nulls(),
    )
    numbered = records.drop(labels.columns, strict=False).with_row_index("record")
    labelled = numbered.join(labels, "record", "left", maintain_order="left").drop("record")
    for many in labelled.filter(pl.col("other_labels").list.len() >= DIAGNOSES_A_RECORD).to_dicts():
        raise InputError(
            f"{many['file']}, row {many['row']}: the visit has over {DIAGNOSES_A_RECORD} "
            "diagnoses, which is the limit. Check --label and --id."
        )
    return labelled


def _split_at_commas(uses: pl.DataFrame, known: Sequence[str]) -> pl.DataFrame:
    """Most commas are inside a name, as in "Fracture, closed". They divide a cell whose parts are
    all codes or diagnoses in their own right, and only in a file where most such cells are."""
    names = uses["name"].unique().to_list()
    parts = {
        name: _parts(_BETWEEN_COMMAS, name) for name in names if re.search(r"\D[,，、]|\d, ", name)
    }
    if not parts:
        return uses
    texts = pl.Series([*names, *known, *(part for each in parts.values() for part in each)])
    keys = dict(zip(texts, class_keys(texts), strict=True))
    alone, classes = {keys[name] for name in names}, {keys[name] for name in known}
    codes = set(fold(texts.filter(texts.str.contains(BARE_CODE))))
    named = alone | classes | codes
    unknown = {name: each for name, each in parts.items() if keys[name] not in classes}
    lists = {name: each for name, each in unknown.items() if all(keys[p] in named for p in each)}
    if 2 * len(lists) <= len(unknown):
        return uses
    split = pl.DataFrame({"name": list(lists), "parts": list(lists.values())})
    joined = uses.join(split, "name", "left", maintain_order="left")
    divided = joined.with_columns(name=pl.coalesce("parts", pl.concat_list("name")))
    return divided.drop("parts").explode("name")


def _rolled_up(uses: pl.DataFrame, level: RollUp, known: Sequence[str]) -> pl.Series:
    names = uses["name"].unique()
    rolled = dict(zip(names, rolled_up(names, level), strict=True)) | {name: name for name in known}
    classes = uses["name"].replace_strict(rolled, return_dtype=pl.String)
    for bare in uses.filter(classes.is_null()).head(1).to_dicts():
        raise InputError(
            f"{bare['file']}, row {bare['row']}: '{bare['name']}' has no ICD code to roll up. "
            "Start it with one, such as J18.9 or 486, or leave out --roll-up."
        )
    return classes
