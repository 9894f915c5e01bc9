"""Where a dataset's records came from, and what became of them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from spkgdiag.records.schema import count_classes
from spkgdiag.records.sources import is_transcript_file


@dataclass(frozen=True)
class Provenance:
    train: int
    test: int
    classes: int
    """In training."""
    dropped: dict[str, int]
    """By reason."""
    notes: list[str]
    sha256: dict[str, str]

    @classmethod
    def of(
        cls, records: pl.DataFrame, dropped: pl.DataFrame, notes: list[str], files: Sequence[Path]
    ) -> "Provenance":
        training = records.filter("training")
        train, classes = len(training), count_classes(training)
        reasons = dict(dropped.group_by("reason", maintain_order=True).len().rows())
        return cls(train, len(records) - train, classes, reasons, notes, _hashes(files))


def _hashes(files: Sequence[Path]) -> dict[str, str]:
    """Transcripts share one, as their names can be patients'."""
    digests = [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
    if len(files) <= 2 and not any(map(is_transcript_file, files)):
        return dict(zip(map(str, files), digests, strict=True))
    combined = hashlib.sha256("".join(sorted(digests)).encode()).hexdigest()
    return {f"the sorted hashes of {len(files)} files": combined}
