"""The comparison tables, from each seed's metrics and the paper's figures."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl
import polars.selectors as cs

from spkgdiag.common.files import reading, writing
from spkgdiag.common.frames import FORMULA_START, load_frame, save_csv
from spkgdiag.experiments.predictions import saved_as
from spkgdiag.reporting.latex import as_latex
from spkgdiag.reporting.metrics import wilson_interval

PUBLISHED = Path(__file__).with_name("published.csv")
_OWN = ("key", "method", "source", "setting", "note")
"""Columns whose names a dataset's must not take."""


def load_frames(paths: Iterable[Path]) -> pl.DataFrame:
    return pl.concat([load_frame(path) for path in paths], how="diagonal_relaxed")


def save_table(path: Path, table: pl.DataFrame) -> None:
    """As CSV, and beside that as LaTeX."""
    save_csv(path, table.with_columns(cs.float().round(4)))
    with writing(path.with_suffix(".tex")) as draft:
        draft.write_text(as_latex(table.drop("key", strict=False)), "utf-8")


def load_table(path: Path) -> pl.DataFrame:
    """A table as `save_table` wrote it. Names stay text, even where they look like numbers."""
    names = dict.fromkeys(["dataset", "key", "label", "disease", "english", "note"], pl.String)
    with reading(path):
        header = pl.read_csv(path, n_rows=0, glob=False).columns
        kinds = {name: names[name] for name in header if name in names}
        table = pl.read_csv(path, schema_overrides=kinds, infer_schema_length=None, glob=False)
    return table.with_columns(cs.string().str.replace(f"^'({FORMULA_START})", "$1"))


def write_all_metrics(path: Path) -> None:
    """Every seed of whatever has been measured, on the records as they now are, in the results
    folder that holds `path`."""
    measured = [
        file
        for records in sorted(path.parent.glob("*/records.parquet"))
        for file in sorted(records.parent.glob("methods/*/metrics.parquet"))
        if file.stat().st_mtime_ns >= records.stat().st_mtime_ns
    ]
    if measured:
        save_csv(path, load_frames(measured).drop_nulls("seed"))


def table1(metrics: pl.DataFrame) -> pl.DataFrame:
    """Accuracy on the benchmarks: our means over seeds, then the published rows."""
    return _beside_published(metrics, 1, "setting")


def table2(metrics: pl.DataFrame, saved_key: str) -> pl.DataFrame:
    """Users' datasets: each method's means over seeds, then the model that was saved."""
    seeds = pl.col("seed").count().over("dataset").map_elements(saved_as, pl.String)
    title = pl.format("Saved model: {} of {}", seeds, "method")
    saved = metrics.filter(key=saved_key).with_columns(method=title, key=pl.lit("saved model"))
    rows = pl.concat([metrics.drop_nulls("seed"), saved.filter(pl.col("seed").is_null())])
    means = rows.group_by("dataset", "key", maintain_order=True).agg(
        pl.first("method"),
        pl.mean("accuracy", "macro_f1", "weighted_f1"),
        **wilson_interval(pl.mean("accuracy"), pl.mean("n_effective")),
        **{count: pl.first(count) for count in ("n_test", "n_patients", "n_seen")},
        **{share: pl.mean(share) for share in ("accuracy_seen", "accuracy_unseen", "declined")},
        **{share: pl.mean(share) for share in ("top5", "recall_at_5")},
    )
    return means.drop("key").sort("dataset", maintain_order=True)


def table3(metrics: pl.DataFrame) -> pl.DataFrame:
    """The layers and graphs, with a note on each cell that ran on less."""
    limits = metrics.drop_nulls("note").unique(["key", "dataset"], maintain_order=True)
    notes = limits.group_by("key").agg(note=pl.format("{}: {}", "dataset", "note").str.join("; "))
    noted = metrics.drop("note").join(notes, "key", "left", maintain_order="left")
    table = _beside_published(noted, 3, "note")
    return table.select(pl.exclude("note"), "note")


def published(method: str) -> dict[str, float]:
    """A row of the paper's Table 1, by dataset."""
    rows = pl.read_csv(PUBLISHED, glob=False).filter(table=1, method=method)
    return dict(rows.select("dataset", "accuracy").rows())


def _beside_published(metrics: pl.DataFrame, table: int, detail: str) -> pl.DataFrame:
    quoted = pl.read_csv(PUBLISHED, glob=False).filter(table=table).with_columns(key="method")
    sources = {"measured": metrics.drop_nulls("seed"), "published": quoted}
    parts = (frame.with_columns(source=pl.lit(source)) for source, frame in sources.items())
    rows = pl.concat(parts, how="diagonal_relaxed")
    titles = dict.fromkeys([*quoted["dataset"], *sources["measured"]["dataset"]])
    cells = [
        pl.col("accuracy").filter(dataset=title).mean().alias(f"{title}{'_' * (title in _OWN)}")
        for title in titles
    ]
    means = rows.group_by("key", "source", maintain_order=True).agg(
        pl.first("method", detail), *cells
    )
    return means.select("method", pl.exclude("key", "method"))
