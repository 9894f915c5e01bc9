"""A user's table with every cell as text, whatever format it came in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import polars as pl

from spkgdiag.common.errors import InputError, did_you_mean
from spkgdiag.records.limits import refuse_many_records
from spkgdiag.records.spelling import name_key

ROWS_SEARCHED = 50
"""How far down the header may be."""
_PADDING = " \t\r\n\xa0\u202f\u3000\u200b\ufeff\x00\x1a"


@dataclass(frozen=True)
class Column:
    name: str
    """As typed. Several columns may share it."""
    cells: pl.Series
    """Trimmed, and null where empty. Lists and objects are JSON."""

    @cached_property
    def key(self) -> str:
        return name_key(self.name)


@dataclass(frozen=True)
class Table:
    path: Path
    columns: list[Column]
    rows: pl.Series
    """Each record's row as a spreadsheet numbers it, or its line of JSON."""
    notes: list[str] = field(default_factory=list)

    def named(self, name: str) -> list[Column]:
        if found := [column for column in self.columns if column.key == name_key(name)]:
            return found
        hint = did_you_mean(name, (column.name for column in self.columns))
        raise InputError(f"{self.path} has no column '{name}'. {hint}")

    def fault(self, record: int, message: str) -> InputError:
        return InputError(f"{self.path}, row {self.rows[record]}: {message}")


def tidy_table(
    path: Path,
    names: Sequence[str],
    cells: pl.DataFrame,
    rows: pl.Series,
    notes: Sequence[str] = (),
) -> Table:
    """Trim the cells, and leave out copies of a column."""
    if cells.is_empty():
        raise InputError(f"{path} holds no records. It needs a header, then a row a record.")
    refuse_many_records(path, len(cells))
    columns: list[Column] = []
    for number, (name, series) in enumerate(zip(names, _trimmed(cells), strict=True), start=1):
        column = Column(" ".join(name.split()) or f"column {number}", series)
        is_copy = any(seen.key == column.key and series.equals(seen.cells) for seen in columns)
        if not is_copy and (name.strip() or series.count()):
            columns.append(column)
    return Table(path, columns, rows, list(notes))


def _trimmed(cells: pl.DataFrame) -> pl.DataFrame:
    return cells.select(pl.all().str.strip_chars(_PADDING).replace("", None))


def find_header(rows: Sequence[Sequence[str | None]], keys: Collection[str]) -> tuple[int, int]:
    """The position of the first wide row with the most known names, and how many it has."""
    filled = [[cell for cell in row if cell and cell.strip()] for row in rows]
    widest = max(map(len, filled), default=0)
    merits = [
        (len({name_key(cell) for cell in row if name_key(cell) in keys}), 2 * len(row) > widest)
        for row in filled
    ]
    best = max(merits, default=None)
    return (merits.index(best), best[0]) if best else (0, 0)


def below_header(path: Path, grid: pl.DataFrame, header: int, notes: Sequence[str] = ()) -> Table:
    """The rows under the header, but for empty ones and repeats of it, as in joined exports."""
    if grid.is_empty():
        return tidy_table(path, [], grid, pl.Series())
    trimmed = _trimmed(grid)
    names = trimmed.row(header, named=True)
    repeats = pl.all_horizontal(pl.col(column).eq_missing(name) for column, name in names.items())
    # In a single column, "" is how a record with no text is written.
    filled = (grid if grid.width == 1 else trimmed).select(
        pl.any_horizontal(pl.all().is_not_null())
    )
    rows = pl.int_range(1, grid.height + 1, eager=True)
    kept = (rows > header + 1) & filled.to_series() & ~trimmed.select(repeats).to_series()
    place = [f"the header is row {header + 1}"] if header else []
    headings = [name or "" for name in names.values()]
    return tidy_table(path, headings, trimmed.filter(kept), rows.filter(kept), [*notes, *place])
