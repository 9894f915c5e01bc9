"""Benchmark files, from the mirror folder or else downloaded."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import pooch

from spkgdiag.common.errors import InputError
from spkgdiag.common.files import writing
from spkgdiag.records.catalogue import BenchmarkFile


def fetch_files(
    files: Iterable[BenchmarkFile], mirror: Path, host: str, cache: Path, into: Path
) -> None:
    """Copy hash-checked `files` into a folder, or raise one error for all that can't be had."""
    wanted = []
    for file in files:
        mirrored, url = mirror / file.path, f"{host.rstrip('/')}/{file.origin}"
        if mirrored.is_file() and pooch.file_hash(mirrored) == file.sha256:
            source: Path | None = mirrored
        else:
            source = _download(url, file.sha256, cache / file.path)
        if source:
            with writing(into / file.path) as draft:
                shutil.copyfile(source, draft)
        else:
            state = " (the file there now has the wrong hash)" if mirrored.exists() else ""
            wanted.append(f"  {url}\n    as {mirrored.resolve()}{state}\n    SHA-256 {file.sha256}")
    if wanted:
        raise InputError(
            "These benchmark files are not in the mirror folder and could not be downloaded. "
            "Save each as shown, or set benchmarks.mirror to a folder that has them:\n"
            + "\n".join(wanted)
        )


def _download(url: str, sha256: str, path: Path) -> Path | None:
    try:
        return Path(pooch.retrieve(url, f"sha256:{sha256}", path.name, path.parent))
    except (OSError, ValueError):  # No network, or the wrong hash.
        return None
