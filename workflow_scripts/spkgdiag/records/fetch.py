"""Benchmark files, from the mirror folder or else downloaded."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin

import pooch

from spkgdiag.common.errors import InputError
from spkgdiag.common.files import writing
from spkgdiag.records.benchmarks.base import BenchmarkFile


@dataclass(frozen=True)
class Sources:
    mirror: Path
    host: str
    cache: Path

    def fetch(self, file: BenchmarkFile, target: Path, needed: Iterable[BenchmarkFile]) -> None:
        """Copy the hash-checked `file`, or raise one error for all that are `needed`."""
        source = self._at_hand(file) or _download(
            self._url(file), file.sha256, self.cache / file.path
        )
        if not source:
            raise InputError(
                "These benchmark files are not in the mirror folder and could not be downloaded. "
                "Save each as shown, or set benchmarks.mirror to a folder that has them:"
                + "".join(self._describe(each) for each in needed if not self._at_hand(each))
            )
        with writing(target) as draft:
            shutil.copyfile(source, draft)

    def _at_hand(self, file: BenchmarkFile) -> Path | None:
        paths = (folder / file.path for folder in (self.mirror, self.cache))
        return next((p for p in paths if p.is_file() and pooch.file_hash(p) == file.sha256), None)

    def _url(self, file: BenchmarkFile) -> str:
        return urljoin(f"{self.host.rstrip('/')}/", file.origin)

    def _describe(self, file: BenchmarkFile) -> str:
        path = (self.mirror / file.path).resolve()
        state = " (the file there now has the wrong hash)" if path.exists() else ""
        return f"\n  {self._url(file)}\n    as {path}{state}\n    SHA-256 {file.sha256}"


def _download(url: str, sha256: str, path: Path) -> Path | None:
    try:
        return Path(pooch.retrieve(url, f"sha256:{sha256}", path.name, path.parent))
    except (OSError, ValueError):  # No network, or the wrong hash.
        return None
