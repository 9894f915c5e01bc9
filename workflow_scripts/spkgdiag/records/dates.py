"""Dates as people and spreadsheets write them."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import polars as pl
from dateutil import parser

from spkgdiag.records.spelling import PLACEHOLDERS, fold
from spkgdiag.records.table import Table

_YEAR_LAST = r"^(\d{1,2})[./\- ](\d{1,2})[./\- ]\d{2}"
_SPREADSHEET_DAY = re.compile(r"\d{5}(\.\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_NO_YEAR = datetime(4, 1, 1)


def read_dates(table: Table, cells: pl.Series, date_format: str | None) -> pl.Series:
    cells = pl.select(pl.when(~fold(cells).is_in(PLACEHOLDERS)).then(cells)).to_series()
    day_first = not date_format and _day_comes_first(table, cells)
    dates: dict[str | None, datetime | None] = {None: None}
    for record, cell in enumerate(cells):
        try:
            if cell not in dates:
                date = _parse(cell, date_format, day_first)
                dates[cell] = date.astimezone(UTC).replace(tzinfo=None) if date.tzinfo else date
        except (ValueError, OverflowError) as error:
            message = f"'{cell}' is not a date. Write it as 2024-01-31, or set date_format to fit."
            raise table.fault(record, message) from error
    return pl.Series([dates[cell] for cell in cells], dtype=pl.Datetime)


def _day_comes_first(table: Table, cells: pl.Series) -> bool:
    """One number above 12 settles the order for the whole column."""
    first, second = (cells.str.extract(_YEAR_LAST, n).cast(pl.Int8, strict=False) for n in (1, 2))
    day_first, month_first = (first > 12).any(), (second > 12).any()
    if day_first == month_first and len(unclear := (first != second).arg_true()):
        raise table.fault(
            unclear[0],
            f"the column does not settle whether '{cells[unclear[0]]}' has the day or the month "
            "first. Write dates as 2024-01-31, or set date_format, such as '%d/%m/%Y'.",
        )
    return day_first


def _parse(cell: str, date_format: str | None, day_first: bool) -> datetime:
    if date_format:
        with suppress(ValueError):
            return datetime.strptime(cell, date_format)
        return datetime.fromisoformat(cell)  # How a spreadsheet's true dates arrive.
    with suppress(ValueError):
        return datetime.fromisoformat(cell)
    if _SPREADSHEET_DAY.fullmatch(cell):
        return _SPREADSHEET_EPOCH + timedelta(days=float(cell))
    cell = re.sub("[年月]", "-", cell).replace("日", " ").strip("- ")
    day_first = day_first and bool(re.match(_YEAR_LAST, cell))
    with warnings.catch_warnings(action="ignore", category=parser.UnknownTimezoneWarning):
        date = parser.parse(cell, default=_NO_YEAR, dayfirst=day_first)
    if date.year == _NO_YEAR.year:
        raise ValueError(cell)
    return date
