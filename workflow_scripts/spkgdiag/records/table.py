"""A user's table with every cell as text, whatever format it came in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from spkgdiag.common.errors import InputError, did_you_mean
from spkgdiag.records.spelling import name_key

ROWS_SEARCHED = 50
"""How far down the header may be."""


@dataclass(frozen=True)
class Column:
    name: str
    """As typed. Several columns may share it."""
    cells: pl.Series
    """Trimmed, and null where empty. Lists and objects are JSON."""

    @property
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
    """Trim the cells, and leave out empty rows and copies of a column."""
    cells = cells.select(pl.all().cast(pl.String).str.strip_chars().replace("", None))
    if cells.is_empty() or not (filled := _filled(cells)).any():
        raise InputError(f"{path} holds no records. It needs a header, then a row a record.")
    columns: list[Column] = []
    for number, (name, series) in enumerate(zip(names, cells.filter(filled), strict=True), 1):
        column = Column(" ".join(name.split()) or f"column {number}", series)
        is_copy = any(series.equals(seen.cells) and seen.key == column.key for seen in columns)
        if not is_copy and (name.strip() or series.count()):
            columns.append(column)
    return Table(path, columns, rows.filter(filled), list(notes))


def _filled(cells: pl.DataFrame) -> pl.Series:
    return cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()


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
    names = [(name or "").strip() for name in grid.row(header)] if grid.height else []
    body = grid.slice(header + 1)
    rows = pl.int_range(header + 2, header + 2 + body.height, eager=True)
    if headings := [(c, name) for c, name in zip(grid.columns, names, strict=False) if name]:
        # Exports that were joined end to end repeat their header.
        same = (pl.col(c).str.strip_chars(" \ufeff").eq_missing(name) for c, name in headings)
        kept = body.select(~pl.all_horizontal(same)).to_series()
        body, rows = body.filter(kept), rows.filter(kept)
    place = [f"the header is row {header + 1}"] if header else []
    return tidy_table(path, names, body, rows, [*notes, *place])
