"""Dxy: five diseases of children, with the dialogues themselves."""

from spkgdiag.records.benchmarks.base import DIAFORMER, Benchmark, BenchmarkFile, register_benchmark
from spkgdiag.records.goal_sets import read_goal_set

FILE = BenchmarkFile(
    "dxy/goal_set.p",
    f"{DIAFORMER}/dxy_dataset/goal_set.p",
    "f315ed2638b19c25a920f04a3740b9f923147189c02121b153c12d40f5f2539b",
)
register_benchmark(Benchmark("dxy", "Dxy", read_goal_set, (FILE,), has_text=True))
