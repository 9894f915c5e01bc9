"""Train the network for every seed, and predict the test records."""

import shutil
from pathlib import Path

from spkgdiag.common.arrays import load_arrays, save_arrays
from spkgdiag.common.device import Device, resolve_device
from spkgdiag.common.frames import load_frame
from spkgdiag.models.checkpoints import Checkpoints
from spkgdiag.models.classifier import train_classifier
from spkgdiag.models.recipes import Recipe
from spkgdiag.workflow.job import run
from spkgdiag.workflow.staleness import job_digest


def main(
    findings: Path,
    embeddings: Path,
    subgraphs: Path,
    predictions: Path,
    classifier: Path,
    weights: Path,
    recipe: Recipe,
    seeds: list[int],
    device: Device,
    checkpoint_seconds: float,
    threads: int,
) -> None:
    graph = (
        load_frame(findings),
        load_arrays(embeddings)["vectors"],
        load_arrays(subgraphs)["members"],
    )
    where, folder = resolve_device(device), weights.with_name("checkpoints")
    job = job_digest([Path(__file__)], [findings, embeddings, subgraphs], (recipe, seeds, where))
    checkpoints = Checkpoints(folder / job, checkpoint_seconds)
    trained = train_classifier(*graph, recipe, seeds, where, threads, checkpoints=checkpoints)
    trained.save(classifier, weights)
    save_arrays(predictions, **vars(trained.predict(*graph, where)))
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    run(main)
