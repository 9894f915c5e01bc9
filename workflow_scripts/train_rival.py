"""Train a neural rival, and predict the test records."""

from pathlib import Path

from spkgdiag.common.arrays import save_arrays
from spkgdiag.common.device import Device, resolve_device
from spkgdiag.common.frames import load_frame
from spkgdiag.models.rival_training import predict_rival
from spkgdiag.workflow.job import run


def main(method: str, findings: Path, predictions: Path, seeds: list[int], device: Device) -> None:
    predicted = predict_rival(method, load_frame(findings), seeds, resolve_device(device))
    save_arrays(predictions, **vars(predicted))


if __name__ == "__main__":
    run(main)
