"""Train on a few of the labels, drawn at random or chosen, and diagnose the test records."""

from pathlib import Path

import polars as pl

from spkgdiag.common.arrays import load_arrays
from spkgdiag.common.device import Device, resolve_device
from spkgdiag.common.frames import load_frame, save_frame
from spkgdiag.embedding.vectors import SymptomVectors
from spkgdiag.experiments.label_curve import Draw, calls, sizes_of
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.graph.source import GraphSource
from spkgdiag.methods.base import METHODS, Context
from spkgdiag.nn.recipes import Recipes
from spkgdiag.workflow.job import run

SCHEMA = pl.Schema(
    {"key": pl.String, "labels_a_class": pl.Int64, "labels": pl.Int64, "chosen": pl.Boolean}
    | {"draw": pl.Int64, "calls": pl.List(pl.String)}
)


def main(
    findings: Path,
    embeddings: Path,
    subgraphs: Path,
    called: Path,
    draw: int,
    keys: list[str],
    labels_a_class: list[int],
    recipes: Recipes,
    sampling: SamplingSettings,
    device: Device,
) -> None:
    records, where = load_frame(findings), resolve_device(device)
    training, tested = records.filter("training"), records.filter(~pl.col("training"))
    vectors = SymptomVectors.load(embeddings)
    graphs = GraphSource(vectors.of, sampling, 1, where, load_arrays(subgraphs))
    methods = {
        key: (METHODS[key], Context([draw], METHODS[key].settings(recipes), where, 1, graphs))
        for key in keys
        if key != "tfidf_lr" or training["text"].count()
    }
    sizes = sizes_of(training, labels_a_class)
    drawn = Draw(training, [*sizes.values()], draw)
    ways = {False: drawn.at_random(), True: drawn.chosen(recipes.tuned, graphs)}
    rows = [
        (key, *size, chosen, draw, diagnoses.to_list())
        for chosen, steps in ways.items()
        for size, step in zip(sizes.items(), steps, strict=True)
        for key, diagnoses in calls(methods, step, tested)
    ]
    save_frame(called, pl.DataFrame(rows, SCHEMA, orient="row"))


if __name__ == "__main__":
    run(main)
