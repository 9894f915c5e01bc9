"""Train a method that needs neither the graph nor a GPU, and predict the test records."""

from pathlib import Path

from spkgdiag.common.arrays import save_arrays
from spkgdiag.common.frames import load_frame
from spkgdiag.experiments.predictions import fit_and_predict
from spkgdiag.features.settings import TokenSettings
from spkgdiag.methods.base import METHODS, Context
from spkgdiag.workflow.job import run


def main(
    method: str, findings: Path, predictions: Path, settings: TokenSettings, seeds: list[int]
) -> None:
    _, predicted = fit_and_predict(METHODS[method], load_frame(findings), Context(seeds, settings))
    save_arrays(predictions, **vars(predicted))


if __name__ == "__main__":
    run(main)
