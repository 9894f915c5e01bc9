"""Where torch computes."""

from typing import Literal

from spkgdiag.common.errors import InputError

Device = Literal["auto", "cpu", "cuda"]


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
