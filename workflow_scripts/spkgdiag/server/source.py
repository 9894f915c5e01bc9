"""Where workers find the model."""

from dataclasses import dataclass, field
from pathlib import Path

from spkgdiag.common.errors import InputError


@dataclass
class ModelSource:
    folder: Path
    cache_dir: Path
    configfile: Path | None
    _saved: int | None = field(init=False)

    def __post_init__(self) -> None:
        self._saved = self._last_saved()

    def check_unchanged(self) -> None:
        """A worker that starts later must not answer from another model than the rest."""
        if self._last_saved() != self._saved:
            raise InputError("The model has been saved anew since the server began. Restart it.")

    def _last_saved(self) -> int | None:
        manifest = self.folder / "model.json"
        return manifest.stat().st_mtime_ns if manifest.is_file() else None
