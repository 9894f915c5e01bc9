"""From a table and its layout to records, not yet grouped or split."""

import polars as pl

from spkgdiag.records.cell_kinds import NESTED
from spkgdiag.records.dates import read_dates
from spkgdiag.records.layout import Layout
from spkgdiag.records.spelling import PLACEHOLDERS, extra_inputs, fold
from spkgdiag.records.symptom_cells import read_findings
from spkgdiag.records.table import Column, Table


def read_contents(table: Table, layout: Layout, date_format: str | None) -> pl.DataFrame:
    labels = _single(table, layout.label)
    if len(nested := labels.str.contains(NESTED).arg_true()):
        raise table.fault(nested[0], "the label is a list or an object. Give one diagnosis.")
    if (
        layout.label and labels.has_nulls()
    ):  # A row of totals or a footnote is dropped, so it need not make sense.
        layout = Layout(**{part: _where(labels, columns) for part, columns in vars(layout).items()})
    return pl.select(
        row=table.rows.cast(pl.Int64),
        id=_single(table, layout.id).fill_null(table.rows.cast(pl.String)),
        patient=_single(table, layout.patient),
        label=labels,
        date=read_dates(table, _single(table, layout.date), date_format),
        text=_text(table, layout.text),
        findings=read_findings(table, layout),
        extras=_extras(layout.extras),
    ).with_columns(file=pl.lit(str(table.path)))


def _where(labels: pl.Series, columns: list[Column]) -> list[Column]:
    unlabelled = labels.is_null().arg_true()
    return [Column(c.name, c.cells.clone().scatter(unlabelled, None)) for c in columns]


def _single(table: Table, columns: list[Column]) -> pl.Series:
    """A value a record, from columns of one name that must not disagree."""
    merged = pl.repeat(None, len(table.rows), dtype=pl.String, eager=True)
    for column in columns:
        if merged.count() and len(clashes := (fold(merged) != fold(column.cells)).arg_true()):
            message = f"the columns named '{column.name}' disagree. Rename or remove one."
            raise table.fault(clashes[0], message)
        merged = merged.fill_null(column.cells)
    return merged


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
    listed = column.cells.str.contains(r'(?s)^(\[\s*[{"].*[}"]\s*\]|\[\])$').arg_true()
    if listed.is_empty():
        return column.cells
    cells = column.cells.gather(listed)
    message = f"write '{column.name}' as text with one 'Speaker: words' turn a line."
    if cells.str.contains(r"^\[\s*\{").any():
        raise table.fault(listed[0], message)
    try:
        turns = cells.str.json_decode(pl.List(pl.String))
    except pl.exceptions.PolarsError as error:
        raise table.fault(listed[0], message) from error
    return column.cells.clone().scatter(listed, turns.list.join("\n"))


def _extras(columns: list[Column]) -> pl.Expr:
    pairs = [extra_inputs(column.name, column.cells) for column in columns]
    if not pairs:
        return pl.lit([], pl.List(pl.String))
    return pl.concat_list(pairs).list.drop_nulls().list.unique(maintain_order=True)
