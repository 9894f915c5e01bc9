"""Synthetic: 90 diseases, with symptoms drawn by a generator."""

from spkgdiag.records.benchmarks.base import DIAFORMER, Benchmark, BenchmarkFile, register_benchmark
from spkgdiag.records.goal_sets import read_goal_set

FILE = BenchmarkFile(
    "synthetic/goal_set.p",
    f"{DIAFORMER}/synthetic_dataset/goal_set.p",
    "5b68c178a81c53d0118bad9e19bb5f7204d83d95684cdc2ebf65041222b8f8e7",
)
register_benchmark(Benchmark("synthetic", "Synthetic", read_goal_set, (FILE,), has_text=False))
