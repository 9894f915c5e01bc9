"""Train a baseline, and predict the test records."""

from pathlib import Path

from spkgdiag.common.arrays import save_arrays
from spkgdiag.common.frames import load_frame
from spkgdiag.models.baselines import predict_baseline
from spkgdiag.models.recipes import Reading
from spkgdiag.workflow.job import run


def main(
    method: str, findings: Path, predictions: Path, reading: Reading, seeds: list[int]
) -> None:
    save_arrays(predictions, **vars(predict_baseline(method, load_frame(findings), reading, seeds)))


if __name__ == "__main__":
    run(main)
