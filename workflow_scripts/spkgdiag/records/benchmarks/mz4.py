"""MZ-4: four diseases of children, annotated from online consultations."""

from spkgdiag.records.benchmarks.base import DIAFORMER, Benchmark, BenchmarkFile, register_benchmark
from spkgdiag.records.goal_sets import read_goal_set

FILE = BenchmarkFile(
    "mz4/goal_set.p",
    f"{DIAFORMER}/muzhi_dataset/goal_set.p",
    "3a9a0ebdc0656e42f63534ce739a28669f9c873067f959c653cf7b64976fbd63",
)
register_benchmark(Benchmark("mz4", "MZ-4", read_goal_set, (FILE,), has_text=False))
