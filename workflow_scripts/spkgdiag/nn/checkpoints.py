"""Training's state on disk, so that a pre-empted job goes on where it stopped."""

import logging
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from spkgdiag.common.arrays import load_arrays, save_arrays
from spkgdiag.common.errors import InputError

logger = logging.getLogger(__name__)


@dataclass
class Checkpoints:
    folder: Path
    """For one set of inputs, settings and code. It gets a file for each stack of seeds."""
    seconds: float
    """Between saves. A job shorter than this saves nothing."""
    started: float = field(default_factory=time.monotonic)
    saved: float = field(default_factory=time.monotonic)

    def load(self, seeds: Sequence[int]) -> dict[str, NDArray[Any]] | None:
        if not (path := self._path(seeds)).exists():
            return None
        try:
            return load_arrays(path)
        except InputError:
            logger.warning("ignoring the damaged checkpoint %s", path)
            return None

    def is_due(self, finished: bool) -> bool:
        return time.monotonic() - (self.started if finished else self.saved) >= self.seconds

    def save(self, seeds: Sequence[int], state: Mapping[str, NDArray[Any]]) -> None:
        save_arrays(self._path(seeds), **state)
        self.saved = time.monotonic()

    def _path(self, seeds: Sequence[int]) -> Path:
        return self.folder / f"seed_{seeds[0]}.npz"
