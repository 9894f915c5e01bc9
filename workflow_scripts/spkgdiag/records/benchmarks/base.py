"""What a benchmark is: a column of Table 1, with files that are pinned by their hashes."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.common.files import reading
from spkgdiag.common.plugins import Registry

DIAFORMER = "jymChen/Diaformer/45491f33145003290278d0eacdc87a1d1d786b2d/data"


@dataclass(frozen=True)
class BenchmarkFile:
    path: str
    """Relative to the mirror folder. It starts with the benchmark's key."""
    origin: str
    """An address, whole or relative to the download host."""
    sha256: str


@dataclass(frozen=True)
class Benchmark:
    """A dataset with a fixed split, whose findings are taken just as they are annotated.

    `read` is given the bytes of each of `files`, and returns a `record_table` whose rows have a
    `label`, `training`, and `findings`, a `text` or both.

    >>> BENCHMARKS["dxy"].title
    'Dxy'
    """

    key: str
    title: str
    read: Callable[..., pl.DataFrame]
    files: Sequence[BenchmarkFile] = ()
    has_text: bool = True
    """False spares the training of a model that would differ only in not reading it."""


BENCHMARKS = Registry[Benchmark]("benchmark", "spkgdiag.records.benchmarks")


def register_benchmark(benchmark: Benchmark) -> None:
    BENCHMARKS.add(benchmark.key, benchmark)


def read_benchmark(key: str, paths: Sequence[Path]) -> pl.DataFrame:
    benchmark = BENCHMARKS[key]
    contents = (_checked(p, file.sha256) for p, file in zip(paths, benchmark.files, strict=True))
    records = benchmark.read(*contents)
    if records["label"].has_nulls() or set(records["training"]) != {True, False}:
        raise InputError(
            f"The benchmark '{key}' needs a label on each record, and both records for which "
            f"'training' is true and records for which it is false. Mend {BENCHMARKS.files[key]}."
        )
    return records.with_columns(curated=pl.col("findings").is_not_null())


def _checked(path: Path, sha256: str) -> bytes:
    with reading(path):
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() != sha256:
            raise ValueError("wrong hash")
    return content
