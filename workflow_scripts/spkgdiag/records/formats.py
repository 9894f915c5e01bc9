"""From a file in any supported format to a table."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.records import limits, sources
from spkgdiag.records.column_names import heading_keys
from spkgdiag.records.delimited import is_table, read_delimited
from spkgdiag.records.header import ROWS_SEARCHED, below_header, find_header, grid_of
from spkgdiag.records.json_tables import read_json
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.subtitles import is_subtitles
from spkgdiag.records.table import Table, tidy_table
from spkgdiag.records.text_files import read_text
from spkgdiag.records.workbooks import read_workbook

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(path: Path, settings: DatasetSettings) -> Table:
    limits.refuse_large_file(path, path.stat().st_size)
    suffix, keys = sources.suffix_of(path), heading_keys(settings)
    if suffix in sources.PARQUET:
        with opening(path):
            return _read_parquet(path)
    if suffix in sources.WORKBOOKS and not _is_export_named_xls(path):
        with opening(path):
            return read_workbook(path, settings.sheet, keys)
    if suffix not in (*sources.JSON, *sources.DELIMITED, ".txt", ".xls", ""):
        raise InputError(
            f"{path} is in no known format. Save it as .csv, .xlsx, .parquet or .jsonl."
        )
    text, notes = read_text(path, settings.encoding)
    if suffix in sources.JSON:
        table = read_json(path, text)
    elif suffix == ".xls" and re.match(r"\s*<", text):
        with opening(path):
            table = _read_markup(path, text, keys)
    else:
        table = read_delimited(path, text, keys)
    return replace(table, notes=[*notes, *table.notes])


def is_transcript(path: Path, settings: DatasetSettings) -> bool:
    if sources.suffix_of(path) != ".txt":
        return sources.is_transcript_file(path)
    text = read_text(path, settings.encoding).text
    return is_subtitles(text) or not is_table(text, heading_keys(settings))


@contextmanager
def opening(path: Path) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Each format's library raises its own kinds.
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"{path} cannot be opened as {path.suffix} ({cause}). Save it again, with no password."
        ) from error


def _is_export_named_xls(path: Path) -> bool:
    """Many record systems give that ending to tab-separated text, or to a web page."""
    with path.open("rb") as file:
        return sources.suffix_of(path) == ".xls" and file.read(4) not in _WORKBOOK_STARTS


def _read_markup(path: Path, text: str, keys: Collection[str]) -> Table:
    from lxml import html

    page = html.fromstring(text.encode(), parser=html.HTMLParser(encoding="utf-8"))
    if page.xpath("//*[@rowspan > 1]") or len(page.xpath("//table")) != 1 or not page.xpath("//tr"):
        raise InputError(f"{path} is a web page with no plain table. Open it and save it as .xlsx.")
    for line_break in page.iter("br"):
        line_break.tail = f"\n{line_break.tail or ''}"
    rows = [[cell.text_content() for cell in row.xpath("td|th")] for row in page.iter("tr")]
    return below_header(path, grid_of(rows), find_header(rows[:ROWS_SEARCHED], keys))


def _read_parquet(path: Path) -> Table:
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
