"""Findings from cells: lists, slots, yes/no marks and JSON."""

import json
from collections.abc import Iterator
from typing import Any

import polars as pl

from spkgdiag.records.cell_kinds import (
    BRACKETED,
    ITEM,
    ITEM_OF_SLOT,
    ITEM_PADDING,
    MARKS,
    NESTED,
    as_marks,
)
from spkgdiag.records.column_names import CHECKBOX, IMPLICIT, SLOT
from spkgdiag.records.findings import flatten, regroup
from spkgdiag.records.layout import Layout
from spkgdiag.records.limits import TOO_DEEP
from spkgdiag.records.schema import FINDINGS, SOURCES
from spkgdiag.records.spelling import PLACEHOLDERS, fold, mended
from spkgdiag.records.table import Column, Table

_FIELDS = ("symptom", "status", "source", "quote", "cue")
_FLAGS: dict[str, dict[str, str]] = {
    "present": {},
    "negated": {"present": "absent", "absent": "present"},
}
"""Other keys that give a status, and how their yes and no are turned round."""
_MENTION = pl.Schema({"record": pl.UInt32(), **dict.fromkeys(_FIELDS, pl.String())})
_STRING = r'"([^"\\\x00-\x1f]|\\["\\nt])*"'
_OBJECT = rf'\{{"symptom": ?{_STRING}(, ?"(status|source|quote|cue|code)": ?({_STRING}|null))*\}}'
_STANDARD = rf"^\[{_OBJECT}(, ?{_OBJECT})*\]$"


def read_findings(table: Table, layout: Layout) -> pl.Series:
    """Each record's findings, null where its symptom cells are all empty."""
    cells = [column.cells for column in (*layout.lists, *layout.marks)]
    if not cells:
        return pl.repeat(None, len(table.rows), dtype=FINDINGS, eager=True)
    parts = [_sourced(part, c) for c in layout.lists for part in (_listed(c), _nested(table, c))]
    parts += [_sourced(_marked(table, c), c) for c in sorted(layout.marks, key=lambda c: c.key)]
    mentions = _standardised(table, pl.concat([_MENTION.to_frame(), *parts], how="diagonal"))
    is_annotated = pl.any_horizontal(each.is_not_null() for each in cells)
    return pl.select(
        findings=pl.when(is_annotated).then(regroup(mentions, len(table.rows)))
    ).to_series()


def _sourced(mentions: pl.DataFrame, column: Column) -> pl.DataFrame:
    """The column's name gives the source of findings that state none."""
    if not IMPLICIT.search(column.key):
        return mentions
    stated = mentions["source"] if "source" in mentions else pl.lit(None, pl.String)
    return mentions.with_columns(source=stated.fill_null("implicit"))


def _filled(column: Column) -> pl.DataFrame:
    return column.cells.to_frame("cell").with_row_index("record").drop_nulls()


def _listed(column: Column) -> pl.DataFrame:
    plain = _filled(column).filter(~pl.col("cell").str.contains(NESTED))
    plain = plain.with_columns(mended(plain["cell"]))
    item = ITEM_OF_SLOT if SLOT.fullmatch(column.key) else ITEM
    unbracketed = pl.col("cell").str.replace(BRACKETED, "$1")
    items = plain.select("record", symptom=unbracketed.str.extract_all(item))
    items = items.filter(pl.col("symptom").list.len() > 0).explode("symptom")
    return items.with_columns(pl.col("symptom").str.strip_chars(ITEM_PADDING))


def _marked(table: Table, column: Column) -> pl.DataFrame:
    """A "no" is not a denial: most such tables put one for whatever never came up."""
    marks = as_marks(column.cells)
    if len(odd := (~marks.is_in(list(MARKS))).arg_true()):
        message = f"'{column.name}' is '{column.cells[odd[0]]}'. Write yes or no, or 1 or 0."
        raise table.fault(odd[0], message)
    said = marks.to_frame("status").with_row_index("record")
    wanted = [mark for mark, status in MARKS.items() if status != "absent"]
    return said.filter(pl.col("status").is_in(wanted)).with_columns(symptom=pl.lit(_ticked(column)))


def _ticked(column: Column) -> str:
    choice = CHECKBOX.fullmatch(column.name)
    name = choice and (choice["label"] or choice["code"])
    return name if name and not name.isdigit() else column.name


def _nested(table: Table, column: Column) -> pl.DataFrame:
    """Findings as we write them are decoded in bulk, and any others one by one."""
    cells = _filled(column).filter(pl.col("cell").str.contains(NESTED))
    is_standard = cells["cell"].str.contains(_STANDARD)
    standard = cells.filter(is_standard)
    decoded = flatten(standard["cell"].str.json_decode(FINDINGS))
    decoded = decoded.with_columns(standard["record"].gather(decoded["record"]))
    mentions = []
    for record, cell in cells.filter(~is_standard).iter_rows():
        try:
            mentions += [(record, *fields) for fields in _json_findings(json.loads(cell))]
        except RecursionError as error:
            raise table.fault(record, TOO_DEEP) from error
        except KeyError as error:
            keys = ", ".join([*_FIELDS, *_FLAGS])
            message = f"a finding in '{column.name}' has the key {error}. Use only {keys}."
            raise table.fault(record, message) from error
        except ValueError as error:
            raise table.fault(
                record,
                f"'{column.name}' is not a list of findings. "
                'Write it as ["cough"] or [{"symptom": "cough", "status": "absent"}].',
            ) from error
    return pl.concat([decoded, pl.DataFrame(mentions, _MENTION, orient="row")])


def _json_findings(value: Any) -> Iterator[list[str | None]]:
    if isinstance(value, dict):
        pairs = [{"symptom": name, "status": status} for name, status in value.items()]
        value = [value] if "symptom" in value else pairs
    for item in filter(None, value):
        named = item if isinstance(item, dict) else {"symptom": item}
        if "symptom" not in named or not all(map(str.islower, named)):
            named = {name.strip().lower(): field for name, field in named.items()}
        fields = [named.get(name) for name in _FIELDS]
        if "symptom" not in named or any(isinstance(field, list | dict) for field in fields):
            raise ValueError
        if unknown := named.keys() - {*_FIELDS, *_FLAGS, "code"}:
            raise KeyError(min(unknown))
        fields[1] = _status(named)
        yield [None if field is None else str(field) for field in fields]


def _status(named: dict[str, Any]) -> Any:
    """From `status` or the flags, which must agree."""
    statuses = set()
    for flag, meanings in _FLAGS.items():
        if named.get(flag) is not None:
            if not (said := MARKS.get(str(named[flag]).strip().lower())):
                raise ValueError
            statuses.add(meanings.get(said, said))
    if (status := named.get("status")) is not None:
        statuses.add(MARKS.get(str(status).strip().lower(), str(status)))
    if len(statuses) > 1:
        raise ValueError
    return next(iter(statuses), None)


def _standardised(table: Table, mentions: pl.DataFrame) -> pl.DataFrame:
    spelt = mentions.with_columns(
        fold(mentions["symptom"]),
        fold(mentions["status"]).replace("", None).fill_null("present"),
        fold(mentions["source"]).replace("", None).fill_null("explicit"),
        pl.col("quote", "cue").replace("", None),
    )
    for name, allowed, remedy in (
        ("status", list(MARKS), "present, absent or uncertain"),
        ("source", list(SOURCES), "explicit or implicit"),
    ):
        if len(odd := spelt.filter(~pl.col(name).is_in(allowed))):
            raise table.fault(odd["record"][0], f"the {name} is '{odd[name][0]}'. Write {remedy}.")
    named = spelt.filter(~pl.col("symptom").is_in([*PLACEHOLDERS, "0"]))
    return named.with_columns(pl.col("status").replace(MARKS)).unique(
        ["record", *_FIELDS], keep="last", maintain_order=True
    )
