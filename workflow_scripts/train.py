"""Train a method that may use the graph or a GPU, and predict the test records."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from spkgdiag.common.arrays import load_arrays, save_arrays
from spkgdiag.common.device import Device, resolve_device
from spkgdiag.common.frames import load_frame
from spkgdiag.diagnosis.evidence import has_evidence
from spkgdiag.diagnosis.storage import save_classifier
from spkgdiag.embedding.vectors import SymptomVectors
from spkgdiag.experiments.predictions import fit_and_predict
from spkgdiag.features.settings import TokenSettings
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.graph.source import GraphSource
from spkgdiag.methods.base import METHODS, Context
from spkgdiag.methods.network import SPKGDiag
from spkgdiag.nn.checkpoints import Checkpoints
from spkgdiag.nn.recipes import Recipe
from spkgdiag.workflow.job import run
from spkgdiag.workflow.staleness import job_digest


def main(
    method: str,
    findings: Path,
    predictions: Path,
    settings: Recipe | TokenSettings,
    sampling: SamplingSettings | None,
    seeds: list[int],
    device: Device,
    threads: int,
    plugins: list[Path],
    checkpoint_seconds: float,
    embeddings: Path | None = None,
    subgraphs: Path | None = None,
    classifier: Path | None = None,
) -> None:
    where, folder = resolve_device(device), predictions.with_name("checkpoints")
    inputs, graphs = filter(None, [findings, embeddings, subgraphs]), None
    job = job_digest([Path(__file__), *plugins], inputs, (settings, seeds, where))
    if sampling and embeddings and subgraphs:
        vectors = SymptomVectors.load(embeddings)
        graphs = GraphSource(vectors.of, sampling, threads, where, load_arrays(subgraphs))
    checkpoints = Checkpoints(folder / job, checkpoint_seconds)
    context = Context(seeds, settings, where, threads, graphs, checkpoints)
    records = load_frame(findings)
    fitted, predicted = fit_and_predict(METHODS[method], records, context)
    if classifier:
        classifier.mkdir(parents=True, exist_ok=True)
    if classifier and isinstance(fitted, SPKGDiag):
        save_classifier(classifier, fitted.classifier)
        tested, tokens = records.filter(~pl.col("training")), fitted.classifier.tokens
        answered = has_evidence(tested, tokens.mark(tested), tokens)
        predicted = replace(predicted, declined=np.flatnonzero(~answered))
    save_arrays(predictions, **vars(predicted))
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    run(main)
