"""Symptoms' names and their vectors, kept together."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from spkgdiag.common.arrays import Floats, load_arrays, save_arrays
from spkgdiag.records.marks import numbered


@dataclass(frozen=True)
class SymptomVectors:
    names: Sequence[str]
    vectors: Floats
    revision: str = ""
    """Of the encoder."""

    def of(self, names: Sequence[str]) -> Floats:
        rows = numbered(self.names)
        return self.vectors[[rows[name] for name in names]]

    def save(self, path: Path) -> None:
        # Not an array of strings, in which each would take the room of the longest.
        names = np.frombuffer(json.dumps(list(self.names)).encode(), np.uint8)
        save_arrays(path, names=names, vectors=self.vectors, revision=np.array(self.revision))

    @classmethod
    def load(cls, path: Path) -> "SymptomVectors":
        held = load_arrays(path)
        return cls(json.loads(held["names"].tobytes()), held["vectors"], str(held["revision"]))
