"""Tables. On disk they are Parquet between stages, and CSV for people."""

from pathlib import Path

import polars as pl
import polars.selectors as cs

from spkgdiag.common.files import reading, writing

FORMULA_START = r"[=+\-@\t\r]"


def with_series(frame: pl.DataFrame, **columns: pl.Series) -> pl.DataFrame:
    """As `with_columns`, without the query that a lone record would wait for."""
    return pl.DataFrame(frame.to_dict() | columns)


def save_frame(path: Path, frame: pl.DataFrame) -> None:
    with writing(path) as draft:
        try:
            frame.write_parquet(draft)
        except pl.exceptions.ComputeError as error:  # How polars reports a full disk.
            raise OSError(str(error)) from error


def load_frame(path: Path, columns: list[str] | None = None) -> pl.DataFrame:
    with reading(path):
        return pl.read_parquet(path, columns=columns, glob=False)


def save_csv(path: Path, frame: pl.DataFrame, for_excel: bool = False) -> None:
    """Write a CSV in which no text cell can run as a spreadsheet formula. Excel reads one as UTF-8
    only after a byte order mark."""
    inert = frame.with_columns(cs.string().str.replace(f"^({FORMULA_START})", "'$1"))
    with writing(path) as draft:
        inert.write_csv(draft, include_bom=for_excel)
