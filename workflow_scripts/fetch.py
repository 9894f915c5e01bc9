"""Get one benchmark file."""

from pathlib import Path

from spkgdiag.records.catalogue import BENCHMARKS
from spkgdiag.records.fetch import Sources
from spkgdiag.workflow.job import run


def main(
    dataset: str, name: str, file: Path, names: list[str], mirror: Path, host: str, cache_dir: Path
) -> None:
    needed = {each.path: each for key in [*names, dataset] for each in BENCHMARKS[key].files}
    Sources(mirror, host, cache_dir / "benchmarks").fetch(
        needed[f"{dataset}/{name}"], file, needed.values()
    )


if __name__ == "__main__":
    run(main)
