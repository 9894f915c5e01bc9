"""Get one benchmark file."""

from pathlib import Path

from spkgdiag.records.benchmarks.base import BenchmarkFile
from spkgdiag.records.fetch import Sources
from spkgdiag.workflow.job import run


def main(
    wanted: BenchmarkFile,
    file: Path,
    needed: list[BenchmarkFile],
    mirror: Path,
    host: str,
    cache_dir: Path,
) -> None:
    Sources(mirror, host, cache_dir / "benchmarks").fetch(
        wanted, file, dict.fromkeys([*needed, wanted])
    )


if __name__ == "__main__":
    run(main)
