"""Train the network for every seed, and predict the test records."""

from pathlib import Path

from spkgdiag.common.arrays import load_arrays, save_arrays
from spkgdiag.common.device import Device, resolve_device
from spkgdiag.common.frames import load_frame
from spkgdiag.models.classifier import train_classifier
from spkgdiag.models.recipes import Recipe
from spkgdiag.workflow.job import run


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
    threads: int,
) -> None:
    graph = (
        load_frame(findings),
        load_arrays(embeddings)["vectors"],
        load_arrays(subgraphs)["members"],
    )
    trained = train_classifier(*graph, recipe, seeds, resolve_device(device), threads)
    trained.save(classifier, weights)
    save_arrays(predictions, **vars(trained.predict(*graph, resolve_device(device))))


if __name__ == "__main__":
    run(main)
