"""Rows without a diagnosis: how people mark them, and which of them are no patient at all."""

from dataclasses import replace

import polars as pl

from spkgdiag.records.layout import Layout, with_main_labels
from spkgdiag.records.spelling import fold, folded
from spkgdiag.records.table import Table

FOOTER_ROWS = 5
_UNDIAGNOSED = r"^(#?n/?a|nan|null|\\n|[-?.]+|unknown|pending|tbd|unlabell?ed|未知|待定|待查)$"
_SUM = (
    r"(grand |sub ?-?)?totals?|sum|count|average|mean|gesamt|summe|合计|总计|小计|平均|tổng( cộng)?"
)
_TOTALS = rf"^({_SUM})[\W\d]*(rows|records|patients|cases|visits)?[\W\d]*$"
_FOOTNOTE = (
    r"^([*†#©]|(notes?|sources?|totals?|备注|注|来源|ghi chú) ?:|end of |page \d|confidential\b"
    r"|(report |data )?(exported|generated|printed|downloaded|created)\b|\(?\d+ (rows?|records?)\b)"
)


def are_missing_marks(cells: pl.Series) -> pl.Series:
    return fold(cells).str.contains(_UNDIAGNOSED)


def without_missing_marks(table: Table, layout: Layout) -> tuple[Table, Layout]:
    """R writes NA in an empty cell, but that may be a class too. In most rows, it is not one."""
    if not layout.label:
        return table, layout
    cells = layout.label[0].cells
    if not len(rows := are_missing_marks(cells).arg_true()):
        return table, layout
    is_missing = 2 * len(rows) > cells.count()
    meaning = "no diagnosis" if is_missing else "a class; if it means no diagnosis, empty it"
    note = f"the label '{cells[rows[0]]}' is read as {meaning}"
    cells = cells.clone().scatter(rows, None) if is_missing else cells
    return with_main_labels(replace(table, notes=[*table.notes, note]), layout, cells)


def in_footer(labels: pl.Series) -> pl.Series:
    """The last few rows, below every diagnosis."""
    is_below = labels.is_not_null().cum_sum(reverse=True) == 0
    return is_below & (pl.int_range(len(labels), eager=True) >= len(labels) - FOOTER_ROWS)


def are_remarks(table: Table, labels: pl.Series) -> pl.Series:
    first = folded(pl.coalesce(column.cells for column in table.columns).str.head(100))
    says = first.str.contains(_TOTALS) | (first.str.contains(_FOOTNOTE) & in_footer(labels))
    return pl.select(says.fill_null(False) & labels.is_null()).to_series()
