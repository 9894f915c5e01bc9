"""What a job asks of a scheduler."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

SMALL_MB = 2
Need = Callable[[Any, Any, int], int]


def needs(
    mem_mb: int = 1000,
    minutes: int = 10,
    per_mb: float = 100,
    files: Callable[[Any], Iterable[Path]] = lambda wildcards: (),
) -> dict[str, Need]:
    """A rule's resources: for small inputs, `mem_mb` and `minutes`. Each megabyte of input adds
    `per_mb` of memory, and a minute for each 100 of that. Each retry doubles both.
    `files` gives those that the job reads besides its declared input."""

    def growing(least: int, rate: float) -> Need:
        return lambda wildcards, input, attempt: round(
            (least + rate * _megabytes([*input, *files(wildcards)])) * 2 ** (attempt - 1)
        )

    return {"mem_mb": growing(mem_mb, per_mb), "runtime": growing(minutes, per_mb / 100)}


def cores(small: int, large: int) -> Callable[[Any, Any], int]:
    """A rule's threads, for a small input and for a large one."""
    return lambda wildcards, input: large if _megabytes(input) > SMALL_MB else min(small, large)


def _megabytes(files: Iterable[str | Path]) -> float:
    """Of those that exist. Snakemake asks again when it schedules the job, and then they all do."""
    return sum(path.stat().st_size for path in map(Path, files) if path.exists()) / 1e6
