"""From a table and its layout to records, not yet grouped or split."""

import json
from itertools import groupby

import polars as pl

from spkgdiag.records.dates import read_dates
from spkgdiag.records.diagnoses import read_diagnoses
from spkgdiag.records.layout import Layout, unused
from spkgdiag.records.limits import refuse_oversized
from spkgdiag.records.spelling import PLACEHOLDERS, extra_inputs, fold, patient_keys
from spkgdiag.records.subtitles import MALFORMED, is_subtitles, segment_turns, subtitle_turns
from spkgdiag.records.symptom_cells import read_findings
from spkgdiag.records.table import Column, Table


def read_contents(
    table: Table,
    layout: Layout,
    diagnoses: pl.Series,
    date_format: str | None,
    skipped: pl.Series | None = None,
) -> pl.DataFrame:
    """The rows that are `skipped` come out empty, so they need not make sense."""
    particulars = _particulars(table, layout)
    if skipped is not None and len(rows := skipped.arg_true()):
        layout = Layout(**{part: _blanked(rows, columns) for part, columns in vars(layout).items()})
    ids = _single(table, layout.id)
    if len(lists := ids.str.contains(r'^\[".*\]$').arg_true()):
        raise table.fault(lists[0], "the id is a list. Give every column as many values.")
    records = pl.select(
        row=table.rows.cast(pl.Int64),
        id=ids.fill_null(table.rows.cast(pl.String)),
        patient=_single(table, layout.patient),
        person=_person(layout.person),
        particulars=particulars,
        diagnoses=diagnoses,
        rank=_single(table, layout.rank).cast(pl.Float64, strict=False),
        date=read_dates(table, _single(table, layout.date), date_format),
        text=_text(table, layout.text),
        findings=read_findings(table, layout),
        extras=_extras(layout.extras),
    ).with_columns(file=pl.lit(str(table.path)), curated=False)
    refuse_oversized(records, lambda record: f"{table.path}, row {table.rows[record]}")
    return records


def read_labels(table: Table, columns: list[Column]) -> pl.Series:
    names = groupby(columns, lambda column: column.key)
    return read_diagnoses(table, [_single(table, list(alike)) for _, alike in names])


def _blanked(rows: pl.Series, columns: list[Column]) -> list[Column]:
    return [Column(c.name, c.cells.clone().scatter(rows, None)) for c in columns]


def _single(table: Table, columns: list[Column]) -> pl.Series:
    """A value a record, from columns of one name that must not disagree."""
    merged = pl.repeat(None, len(table.rows), dtype=pl.String, eager=True)
    for column in columns:
        if merged.count() and len(clashes := (fold(merged) != fold(column.cells)).arg_true()):
            message = f"the columns named '{column.name}' disagree. Rename or remove one."
            raise table.fault(clashes[0], message)
        merged = merged.fill_null(column.cells)
    return merged


def _person(columns: list[Column]) -> pl.Expr:
    """The same for "Roe, Jane" and "jane roe"."""
    if not columns:
        return pl.lit(None, pl.String)
    whole = pl.concat_str(
        [patient_keys(c.cells) for c in columns], separator=" ", ignore_nulls=True
    )
    return whole.str.extract_all(r"\w+").list.sort().list.join(" ").replace("", None)


def _particulars(table: Table, layout: Layout) -> pl.Expr:
    """A digest of the cells in which two people with one complaint can differ."""
    if not layout.label:
        return pl.lit(None, pl.UInt64)
    columns = [column for column in unused(table, layout) if not _numbers_rows(column)]
    columns += [*layout.patient, *layout.person, *layout.date, *layout.extras]
    cells = (pl.format("{}={}", pl.lit(column.key), fold(column.cells)) for column in columns)
    return pl.concat_str(pl.lit(""), *cells, separator="\t", ignore_nulls=True).hash()


def _numbers_rows(column: Column) -> bool:
    """A counter makes copies look different. It may start again, in joined files."""
    numbers = column.cells.cast(pl.Int64, strict=False)
    if numbers.has_nulls() or len(numbers) < 2:
        return False
    steps = (numbers.sort() if numbers.is_unique().all() else numbers).diff()
    return column.name.startswith(("column ", "Unnamed")) or 2 * (steps == 1).sum() > len(numbers)


def _text(table: Table, columns: list[Column]) -> pl.Expr:
    if not columns:
        return pl.lit(None, pl.String)
    lines = [_lines(table, column) for column in columns]
    text = pl.concat_str(lines, separator="\n", ignore_nulls=True)
    # Workbooks store a carriage return as _x000D_.
    text = text.str.replace_all(r"(\r|_x000D_)\n?", "\n")
    spaced = text.str.replace_all(r"[\xa0\u2007\u202f]", " ").str.replace_all(r"[ \t]+\n", "\n")
    text = spaced.str.replace_all(r"\x1b\[[\d;]*m|[\x00\u200b\ufeff]", "").str.strip_chars()
    return pl.when(~text.str.to_lowercase().is_in(PLACEHOLDERS)).then(text)


def _lines(table: Table, column: Column) -> pl.Series:
    """The cells, with a JSON list of turns as a turn a line."""
    for record in column.cells.str.contains("-->", literal=True).arg_true():
        if is_subtitles(cell := column.cells[record]) and subtitle_turns(cell) is None:
            raise table.fault(record, MALFORMED)
    listed = column.cells.str.contains(r'(?s)^(\[\s*[{"].*[}"]\s*\]|\[\])$').arg_true()
    if listed.is_empty():
        return column.cells
    texts = []
    for record, cell in zip(listed, column.cells.gather(listed), strict=True):
        try:
            turns = json.loads(cell, strict=False)
            lines = (turn for turn in turns if turn is not None)
            are_segments = bool(turns) and isinstance(turns[0], dict)
            texts.append(segment_turns(turns) if are_segments else "\n".join(lines))
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            message = f"write '{column.name}' as text with one 'Speaker: words' turn a line."
            raise table.fault(record, message) from error
    return column.cells.clone().scatter(listed, pl.Series(texts))


def _extras(columns: list[Column]) -> pl.Expr:
    pairs = [extra_inputs(column.name, column.cells) for column in columns]
    if not pairs:
        return pl.lit([], pl.List(pl.String))
    return pl.concat_list(pairs).list.drop_nulls().list.unique(maintain_order=True)
