"""Learn to diagnose from patient-doctor dialogues. Research software, not a medical device."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spkgdiag.diagnoser import Diagnoser
    from spkgdiag.diagnosis.model import Model
    from spkgdiag.nn.mpnn_conv import MPNNConv

__all__ = ["Diagnoser", "MPNNConv", "load"]
_HOMES = {"Diagnoser": "spkgdiag.diagnoser", "MPNNConv": "spkgdiag.nn.mpnn_conv"}


def __getattr__(name: str) -> Any:
    """Importing the package must stay instant, so these load when they are first named."""
    if name not in _HOMES:
        raise AttributeError(f"module 'spkgdiag' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)


def load(
    path: str | Path, cache_dir: str | Path = "cache", configfile: str | Path | None = None
) -> "Model":
    """The model saved in a folder. One that reads text with a chat model asks only the one that
    `configfile` names, and keeps the replies in `cache_dir`. One with a plugin's layer or extractor
    needs a `configfile` that names the plugin, since a model's folder never runs code."""
    from spkgdiag.diagnosis.folder import load_model

    llm = None
    if configfile:
        from spkgdiag.workflow.config import load_config

        llm = load_config(Path(configfile)).extraction.in_use().llm
    return load_model(Path(path), Path(cache_dir), llm)
