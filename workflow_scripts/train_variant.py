"""Train a changed recipe, and predict the test records."""

from pathlib import Path

from spkgdiag.common.arrays import load_arrays, save_arrays
from spkgdiag.common.device import Device, resolve_device
from spkgdiag.common.frames import load_frame
from spkgdiag.experiments.variants import predict_variant
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.models.methods import Variant
from spkgdiag.models.recipes import Recipe
from spkgdiag.workflow.job import run


def main(
    findings: Path,
    embeddings: Path,
    predictions: Path,
    variant: Variant,
    recipe: Recipe,
    sampling: SamplingSettings,
    seeds: list[int],
    device: Device,
) -> None:
    records, vectors = load_frame(findings), load_arrays(embeddings)["vectors"]
    predicted = predict_variant(
        variant, records, vectors, recipe, sampling, seeds, resolve_device(device)
    )
    save_arrays(predictions, **vars(predicted))


if __name__ == "__main__":
    run(main)
