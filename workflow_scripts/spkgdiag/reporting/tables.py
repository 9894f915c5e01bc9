"""The comparison tables, from each seed's metrics and the paper's figures."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from spkgdiag.common.frames import load_frame, save_csv
from spkgdiag.records.catalogue import BENCHMARKS

PUBLISHED = Path(__file__).with_name("published.csv")
DECIMALS = 4


def load_metrics(paths: Iterable[Path]) -> pl.DataFrame:
    return pl.concat([load_frame(path) for path in paths], how="diagonal_relaxed")


def write_all_metrics(path: Path) -> None:
    """Every seed of whatever has been measured in the results folder that holds `path`."""
    if measured := sorted(path.parent.glob("*/methods/*/metrics.parquet")):
        save_csv(path, load_metrics(measured))


def table1(metrics: pl.DataFrame) -> pl.DataFrame:
    """Accuracy on the benchmarks: our means over seeds, then the published rows."""
    published = pl.read_csv(PUBLISHED, glob=False).filter(table=1)
    sources = [
        frame.select("method", pl.lit(source).alias("source"), "setting", "dataset", "accuracy")
        for source, frame in (("measured", metrics), ("published", published))
    ]
    cells = (
        pl.col("accuracy")
        .filter(dataset=benchmark.title)
        .mean()
        .round(DECIMALS)
        .alias(benchmark.title)
        for benchmark in BENCHMARKS.values()
    )
    return (
        pl.concat(sources).group_by("method", "source", "setting", maintain_order=True).agg(cells)
    )
