"""The comparison tables, from each seed's metrics and the paper's figures."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl
import polars.selectors as cs

from spkgdiag.common.frames import load_frame, save_csv
from spkgdiag.records.catalogue import BENCHMARKS
from spkgdiag.reporting.metrics import wilson_interval

PUBLISHED = Path(__file__).with_name("published.csv")
DECIMALS = 4


def load_metrics(paths: Iterable[Path]) -> pl.DataFrame:
    return pl.concat([load_frame(path) for path in paths], how="diagonal_relaxed")


def write_all_metrics(path: Path) -> None:
    """Every seed of whatever has been measured in the results folder that holds `path`."""
    if measured := sorted(path.parent.glob("*/methods/*/metrics.parquet")):
        save_csv(path, load_metrics(measured).drop_nulls("seed"))


def table1(metrics: pl.DataFrame) -> pl.DataFrame:
    """Accuracy on the benchmarks: our means over seeds, then the published rows."""
    published = pl.read_csv(PUBLISHED, glob=False).filter(table=1)
    sources = [
        frame.select("method", pl.lit(source).alias("source"), "setting", "dataset", "accuracy")
        for source, frame in (("measured", metrics.drop_nulls("seed")), ("published", published))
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


def table2(metrics: pl.DataFrame, saved_method: str | None) -> pl.DataFrame:
    """Users' datasets: each method's means over seeds, then the model that was saved."""
    saved = metrics.filter(pl.col("seed").is_null() & pl.col("method").eq_missing(saved_method))
    name = f"Saved model: {saved_as(metrics['seed'].drop_nulls().n_unique())} of {saved_method}"
    rows = pl.concat([metrics.drop_nulls("seed"), saved.with_columns(method=pl.lit(name))])
    means = rows.group_by("dataset", "method", maintain_order=True).agg(
        pl.mean("accuracy", "macro_f1", "weighted_f1"), pl.first("n_test")
    )
    table = means.select(
        pl.exclude("n_test"),
        **wilson_interval(pl.col("accuracy"), pl.col("n_test")),
        n_test="n_test",
    )
    return table.sort("dataset", maintain_order=True).with_columns(cs.float().round(DECIMALS))


def saved_as(seeds: int) -> str:
    return "one seed" if seeds == 1 else f"the {seeds}-seed ensemble"
