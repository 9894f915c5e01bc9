"""Plot accuracy by hops."""

from pathlib import Path

import polars as pl

from spkgdiag.models.methods import METHODS
from spkgdiag.reporting.figures import hops_figure, save_figure
from spkgdiag.reporting.tables import load_table
from spkgdiag.workflow.job import run


def main(table3: Path, figure: Path) -> None:
    titles = [METHODS[name].title for name in ("mpnn_1_hop", "mpnn_2_hops", "mpnn_3_hops")]
    rows = load_table(table3).filter(pl.col("method").is_in(titles), source="measured")
    measured = [column for column in rows if column.dtype.is_float() and not column.has_nulls()]
    save_figure(figure, hops_figure(pl.DataFrame(measured)))


if __name__ == "__main__":
    run(main)
