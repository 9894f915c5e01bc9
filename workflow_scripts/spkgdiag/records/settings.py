"""Where records come from."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class DatasetSettings:
    file: Path
    test_file: Path
