"""Get the benchmarks' files."""

from pathlib import Path

from spkgdiag.records.catalogue import BENCHMARKS
from spkgdiag.records.fetch import fetch_files
from spkgdiag.workflow.job import run


def main(names: list[str], mirror: Path, host: str, cache_dir: Path, folder: Path) -> None:
    files = [file for name in names for file in BENCHMARKS[name].files]
    fetch_files(files, mirror, host, cache_dir / "benchmarks", folder)


if __name__ == "__main__":
    run(main)
