"""Train the network for every seed, and predict the test records."""

from pathlib import Path

import numpy as np

from spkgdiag.common.arrays import load_arrays, save_arrays
from spkgdiag.common.device import Device, resolve_device
from spkgdiag.common.frames import load_frame
from spkgdiag.models.inputs import PatientGraph
from spkgdiag.models.predictions import Predictions, number_classes
from spkgdiag.models.recipes import Recipe
from spkgdiag.models.training import train_and_predict
from spkgdiag.workflow.job import run


def main(
    records: Path,
    index_file: Path,
    embeddings: Path,
    subgraphs: Path,
    predictions: Path,
    recipe: Recipe,
    seeds: list[int],
    device: Device,
    threads: int,
) -> None:
    table = load_frame(records)
    graph = PatientGraph(
        load_arrays(index_file)["symptoms"],
        load_arrays(embeddings)["vectors"],
        table["training"].to_numpy(),
        load_arrays(subgraphs)["members"],
    )
    classes, labels = number_classes(table.filter("training")["label"])
    scores = train_and_predict(graph, labels, recipe, seeds, resolve_device(device), threads)
    save_arrays(predictions, **vars(Predictions(scores, classes, np.array(seeds))))


if __name__ == "__main__":
    run(main)
