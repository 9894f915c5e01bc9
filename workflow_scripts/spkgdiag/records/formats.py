"""From a file in any supported format to a table."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import fastexcel
import polars as pl

from spkgdiag.common.errors import InputError, did_you_mean
from spkgdiag.common.text import read_text
from spkgdiag.records import limits, sources
from spkgdiag.records.column_names import USUAL_NAMES, heading_keys
from spkgdiag.records.delimited import read_delimited
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.spelling import name_key
from spkgdiag.records.table import ROWS_SEARCHED, Table, below_header, find_header, tidy_table

_JSON = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
"""Keeps numbers as they were typed."""
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def read_table(path: Path, settings: DatasetSettings) -> Table:
    limits.refuse_large_file(path)
    suffix = path.suffix.lower()
    if suffix in sources.WORKBOOKS:
        return _read_workbook(path, settings.sheet, heading_keys(settings))
    if suffix in sources.PARQUET:
        return _read_parquet(path)
    if suffix in sources.JSON:
        return _read_json(path, read_text(path, settings.encoding))
    if suffix in (*sources.DELIMITED, ".txt", ""):  # Excel saves tab-separated text as .txt.
        return read_delimited(path, read_text(path, settings.encoding), heading_keys(settings))
    raise InputError(f"{path} is in no known format. Save it as .csv, .xlsx, .parquet or .jsonl.")


def is_transcript(path: Path) -> bool:
    """A text file, unless it starts with the header of a tab-separated table."""
    if path.suffix.lower() not in sources.TRANSCRIPTS:
        return False
    first_cells = read_text(path).partition("\n")[0].replace('"', "").strip().split("\t")
    inputs = {*USUAL_NAMES["text"], *USUAL_NAMES["symptoms"], "symptom1"}
    return len(first_cells) < 2 or inputs.isdisjoint(map(name_key, first_cells))


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, fastexcel.FastExcelError, pl.exceptions.PolarsError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"{path} cannot be opened as {path.suffix} ({cause}). Save it again, with no password."
        ) from error


def _read_workbook(path: Path, sheet: str | None, keys: Collection[str]) -> Table:
    with _opening(path):
        book = fastexcel.read_excel(path)
        names = [
            name for name in book.sheet_names if not sheet or name_key(name) == name_key(sheet)
        ]
        if not names:
            hint = did_you_mean(sheet or "", book.sheet_names)
            raise InputError(f"{path} has no sheet '{sheet}'. {hint}")
        sheets = [book.load_sheet(n, header_row=None, skip_rows=0, dtypes="string") for n in names]
        grids = {s.name: s.to_polars() for s in sheets if sheet or s.visible == "visible"}
    headers = {n: find_header(grid.head(ROWS_SEARCHED).rows(), keys) for n, grid in grids.items()}
    merits = {n: (grid.height > 1, min(headers[n][1], 2)) for n, grid in grids.items()}
    name, *rivals = [n for n in grids if merits[n] == max(merits.values())]
    if rivals and merits[name][0]:
        raise InputError(
            f"{path} has several sheets that could hold the records: "
            f"{', '.join([name, *rivals])}. Name one with --sheet, or the setting 'sheet'."
        )
    notes = [f"read sheet '{name}'"] if len(book.sheet_names) > 1 else []
    return below_header(path, grids[name], headers[name][0], notes)


def _read_parquet(path: Path) -> Table:
    with _opening(path):
        frame = pl.read_parquet(path, glob=False)
        cells = pl.DataFrame([_as_text(column) for column in frame])
    return tidy_table(path, frame.columns, cells, pl.int_range(1, len(frame) + 1, eager=True))


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested():
        wrapped = column.to_frame("v").select(pl.struct("v").struct.json_encode()).to_series()
        encoded = wrapped.str.strip_prefix('{"v":').str.strip_suffix("}")
        return encoded.replace("null", None).alias(column.name)
    if column.dtype.is_float():  # Whole numbers become floats where one is missing.
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if column.dtype == pl.Duration:
        return column.dt.to_string()
    return column.cast(pl.String, strict=False)


def _read_json(path: Path, text: str) -> Table:
    rows: list[int] = []
    names: dict[str, str] = {}
    columns: dict[str, dict[int, str | None]] = {}
    for row, record in _json_records(path, text):
        if not isinstance(record, dict):
            raise InputError(f'{path}, row {row}: write each record as an object, {{"text": ...}}.')
        for name, value in record.items():
            key = names.get(name) or names.setdefault(name, name_key(name))
            plain = value is None or isinstance(value, str)
            columns.setdefault(key, {})[len(rows)] = value if plain else _as_json(value)
        rows.append(row)
    typed = {key: name for name, key in reversed(names.items())}
    try:
        cells = [
            pl.Series(key, list(map(column.get, range(len(rows)))), pl.String)
            for key, column in columns.items()
        ]
    except UnicodeError as error:
        raise InputError(f"{path} holds half of a \\u escape pair. Export it again.") from error
    return tidy_table(path, [typed[key] for key in columns], pl.DataFrame(cells), pl.Series(rows))


def _json_records(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    """Values one after another, with the line each starts on, or the items of one list."""
    position, line = 0, 1
    while True:
        start = position
        while text[start : start + 1] and (text[start].isspace() or text[start] in ",\ufeff\x1a"):
            start += 1
        if start == len(text):
            return
        line += text.count("\n", position, start)
        try:
            value, position = _JSON.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{path}, row {line}: not valid JSON ({error.msg}: line {error.lineno}, "
                f"column {error.colno}). Mend or remove it."
            ) from error
        yield from enumerate(value, start=1) if isinstance(value, list) else [(line, value)]
        line += text.count("\n", start, position)
