"""Where to compute, and on how many threads."""

import os
from typing import Literal

from spkgdiag.common.errors import InputError

Device = Literal["auto", "cpu", "cuda"]
MANY_THREADS = min(8, os.cpu_count() or 1)
"""Capped by the machine, since --cores may promise more than it has."""


def resolve_device(device: Device) -> str:
    import torch  # Reading the config must not cost torch's import.

    if device == "cpu":
        return "cpu"
    if torch.cuda.is_available():
        return "cuda"
    if device == "cuda":
        raise InputError(
            f"The config asks for device 'cuda', but torch {torch.__version__} sees no GPU. "
            "Set device to 'auto' or 'cpu'."
        )
    return "cpu"
