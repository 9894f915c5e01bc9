"""CSV and TSV files, with any usual separator."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import islice, zip_longest
from pathlib import Path

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.records.table import ROWS_SEARCHED, Table, below_header, find_header

_SEPARATORS = ",\t;|，"
_SAMPLE_CHARACTERS = 500_000
_LONGEST_CELL = 2**31 - 1


def read_delimited(path: Path, text: str, keys: Collection[str]) -> Table:
    csv.field_size_limit(_LONGEST_CELL)
    text = text.rstrip("\n").removesuffix("\n```") + "\n"  # Pasted from a chat, with its fence.
    separator = max(_SEPARATORS, key=lambda mark: _fit(text[:_SAMPLE_CHARACTERS], mark, keys))
    rows = _all_rows(path, text, separator)
    header, _ = find_header(rows[:ROWS_SEARCHED], keys)
    _refuse_overflow(path, rows, header, separator)
    columns = [pl.Series(str(n), cells, pl.String) for n, cells in enumerate(zip_longest(*rows))]
    return below_header(path, pl.DataFrame(columns), header)


def _rows(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _fit(text: str, separator: str, keys: Collection[str]) -> tuple[int, bool, int]:
    """The right separator uncovers a header, and rows that are as wide as it."""
    rows = list(islice(_rows(text, separator, strict=False), ROWS_SEARCHED)) or [[]]
    header, known = find_header(rows, keys)
    width = len(rows[header])
    return known, width > 1, sum(len(row) == width for row in rows)


def _all_rows(path: Path, text: str, separator: str) -> list[list[str]]:
    # Strictness catches a quote that swallows the next rows, but would also refuse padding.
    unpadded = re.sub(rf'"[ \xa0]+(?={re.escape(separator)}|\n|\Z)', '"', text)
    rows: list[list[str]] = []
    try:
        rows.extend(_rows(unpadded, separator, strict=True))
    except csv.Error as error:
        raise InputError(
            f"{path}, row {len(rows) + 1}: a cell opens with a quotation mark and does not end "
            'with one. Put the whole cell in quotes, and write a quote inside it as "".'
        ) from error
    return rows


def _refuse_overflow(path: Path, rows: list[list[str]], header: int, separator: str) -> None:
    for number, row in enumerate(rows[header:], start=header + 1):
        if "".join(row[len(rows[header]) :]).strip():
            raise InputError(
                f"{path}, row {number}: {len(row)} cells, but the header in row {header + 1} has "
                f"{len(rows[header])}. Put quotes around a cell that holds {separator!r}."
            )
