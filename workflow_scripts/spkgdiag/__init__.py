"""Learn to diagnose from patient-doctor dialogues. Research software, not a medical device."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spkgdiag.diagnosis.model import Model


def load(path: str | Path, cache_dir: str | Path = "cache") -> "Model":
    """The model saved in a folder. `cache_dir` gets any new embeddings and LLM replies."""
    from spkgdiag.diagnosis.folder import load_model  # Importing the package must stay instant.

    return load_model(Path(path), Path(cache_dir))
