"""Train and score one method in each fold of one repeat."""

from pathlib import Path

import polars as pl

from spkgdiag.common.arrays import load_arrays
from spkgdiag.common.device import Device, resolve_device
from spkgdiag.common.frames import load_frame, save_frame
from spkgdiag.common.progress import progress
from spkgdiag.embedding.vectors import SymptomVectors
from spkgdiag.experiments.predictions import fit_and_predict
from spkgdiag.features.settings import TokenSettings
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.graph.source import GraphSource
from spkgdiag.methods.base import METHODS, Context
from spkgdiag.nn.recipes import Recipe
from spkgdiag.reporting.metrics import outcomes, score_seeds
from spkgdiag.workflow.job import run


def main(
    folder: Path,
    scores: Path,
    dataset_title: str,
    key: str,
    repeat: int,
    folds: int,
    settings: Recipe | TokenSettings,
    sampling: SamplingSettings | None,
    device: Device,
    neighbours: Path | None = None,
) -> None:
    method, where, graphs, rows = METHODS[key], resolve_device(device), None, []
    about = {"dataset": dataset_title, "key": key, "role": method.spec.role}
    for fold in progress(range(folds), folds, "folds"):
        own = folder / str(fold)
        if sampling and neighbours:
            vectors, cached = SymptomVectors.load(own / "vectors.npz"), neighbours / f"{fold}.npz"
            graphs = GraphSource(vectors.of, sampling, 1, where, load_arrays(cached))
        context = Context([repeat * folds + fold], settings, where, 1, graphs)
        fitted, predicted = fit_and_predict(method, load_frame(own / "findings.parquet"), context)
        if not fitted:
            break
        scored = score_seeds(outcomes(predicted, load_frame(own / "labels.parquet")))
        place = {"name": method.spec.title, "repeat": repeat, "fold": fold}
        rows.append(about | place | scored.select("accuracy", "macro_f1").row(0, named=True))
    save_frame(scores, pl.DataFrame(rows) if rows else pl.DataFrame(schema={"key": pl.String}))


if __name__ == "__main__":
    run(main)
