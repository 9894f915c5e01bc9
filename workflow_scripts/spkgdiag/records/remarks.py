"""Rows without a diagnosis that are no patient: totals, footnotes and an export's last line."""

import polars as pl

from spkgdiag.records.spelling import folded
from spkgdiag.records.table import Table

FOOTER_ROWS = 5
_SUM = (
    r"(grand |sub ?-?)?totals?|sum|count|average|mean|gesamt|summe|合计|总计|小计|平均|tổng( cộng)?"
)
_TOTALS = rf"^({_SUM})[\W\d]*(rows|records|patients|cases|visits)?[\W\d]*$"
_FOOTNOTE = (
    r"^([*†#©]|(notes?|sources?|totals?|备注|注|来源|ghi chú) ?:|end of |page \d|confidential\b"
    r"|(report |data )?(exported|generated|printed|downloaded|created)\b|\(?\d+ (rows?|records?)\b)"
)


def in_footer(labels: pl.Series) -> pl.Series:
    """The last few rows, below every diagnosis."""
    is_below = labels.is_not_null().cum_sum(reverse=True) == 0
    return is_below & (pl.int_range(len(labels), eager=True) >= len(labels) - FOOTER_ROWS)


def are_remarks(table: Table, labels: pl.Series) -> pl.Series:
    first = folded(pl.coalesce(column.cells for column in table.columns).str.head(100))
    says = first.str.contains(_TOTALS) | (first.str.contains(_FOOTNOTE) & in_footer(labels))
    return pl.select(says.fill_null(False) & labels.is_null()).to_series()
