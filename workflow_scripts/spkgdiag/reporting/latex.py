"""Tables for a paper. They need the package booktabs."""

import re

import polars as pl
from tabulate import tabulate

from spkgdiag.common.terminal import printable


def as_latex(table: pl.DataFrame) -> str:
    """Text stays text: tabulate escapes it, all but a first character that would join the line
    break before it."""
    rows = [[printable(c) if isinstance(c, str) else c for c in row] for row in table.rows()]
    texts = [number for number, kind in enumerate(table.dtypes) if not kind.is_numeric()]
    headers = [printable(name) for name in table.columns]
    body = tabulate(
        rows, headers, "latex_booktabs", floatfmt=".3f", disable_numparse=bool(rows) and texts
    )
    return re.sub(r"(?m)^( *)([\[*])", r"\1{\2}", body) + "\n"
