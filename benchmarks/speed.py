"""The paper recipe beside `plain_pyg.py`, in one run. Takes ten minutes on an idle machine.

python benchmarks/speed.py [--mirror DIR]
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from tabulate import tabulate

from spkgdiag.common.arrays import load_arrays
from spkgdiag.common.frames import load_frame
from spkgdiag.embedding.vectors import SymptomVectors
from spkgdiag.graph.patient_index import PatientIndex
from spkgdiag.graph.source import GraphSource
from spkgdiag.graph.subgraphs import NOBODY
from spkgdiag.methods.base import METHODS, Context, fit_method
from spkgdiag.records.findings import incidence
from spkgdiag.workflow.config import load_config

ROOT = Path(__file__).resolve().parents[1]
CONFIG = load_config()
RECIPE, SEEDS = CONFIG.recipes.paper, CONFIG.seeds
CORES = os.cpu_count() or 1
TIMED_EPOCHS = {"dxy": 25, "mz4": 25, "mz10": 10, "synthetic": 3}
"""Training time is scaled up from these, on both sides. The cold table is run in full."""


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def time_baseline(dataset: str, mirror: Path) -> dict[str, float]:
    epochs = TIMED_EPOCHS[dataset]
    command = [sys.executable, ROOT / "benchmarks/plain_pyg.py", dataset, "--mirror", mirror]
    started = time.perf_counter()
    output = subprocess.check_output([*map(str, command), f"--epochs={epochs}"])
    wall, stages = time.perf_counter() - started, json.loads(output)
    train = stages["train_s"] * RECIPE.epochs / epochs
    return {"sample": stages["sample_s"], "train": train, "all": wall - stages["train_s"] + train}


def time_library(results: Path) -> dict[str, float]:
    records = load_frame(results / "findings.parquet")
    training, tested = records.filter("training"), records.filter(~pl.col("training"))
    cached, vectors = (
        load_arrays(results / "subgraphs.npz"),
        SymptomVectors.load(results / "embeddings.npz"),
    )
    graphs = GraphSource(vectors.of, CONFIG.sampling, cached=cached)
    others = incidence(tested["findings"], vectors.names), np.full(len(tested), NOBODY)
    short = replace(RECIPE, epochs=TIMED_EPOCHS[results.name])

    def sample() -> object:
        index = PatientIndex(cached["symptoms"], vectors.vectors, CONFIG.sampling, CORES)
        return index.members, index.sample(*others)

    def train(seeds: list[int]) -> float:
        context = Context(seeds, short, "cpu", CORES, graphs)
        taken = seconds(partial(fit_method, METHODS["paper"], training, context))
        return taken * RECIPE.epochs / short.epochs / len(seeds)

    # As on the other side, imports are not timed.
    sample()
    fit_method(METHODS["paper"], training, Context([0], replace(short, epochs=1), graphs=graphs))
    return {"sample": seconds(sample), "stacked": train(SEEDS), "alone": train(SEEDS[:1])}


def run_workflow(folder: Path, mirror: Path) -> float:
    settings = [
        "methods=[paper]",
        "device=cpu",
        f"benchmarks={json.dumps({'mirror': str(mirror)})}",
    ]
    command = ["snakemake", "-s", str(ROOT / "Snakefile"), "--cores", "8", "results/table1.csv"]
    uncompiled = os.environ | {"NUMBA_CACHE_DIR": str(folder / "numba")}
    whole = [sys.executable, "-m", *command, "--config", *settings]
    run = partial(subprocess.run, whole, cwd=folder, env=uncompiled, stdout=sys.stderr, check=True)
    return seconds(run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", type=Path, default=CONFIG.benchmarks.mirror)
    mirror = parser.parse_args().mirror.resolve()
    plain = {dataset: time_baseline(dataset, mirror) for dataset in TIMED_EPOCHS}
    with tempfile.TemporaryDirectory() as folder:
        cold, no_op = (run_workflow(Path(folder), mirror) for _ in range(2))
        logs = (log.read_text() for log in Path(folder).glob("results/logs/*/*"))
        peak_gb = max(float(gb) for log in logs for gb in re.findall(r"and (\S+) GB", log))
        ours = {dataset: time_library(Path(folder, "results", dataset)) for dataset in plain}
    rows = [
        (f"{title}, {dataset}", plain[dataset][theirs], ours[dataset][own])
        for title, theirs, own in (
            (f"Training a seed of {len(SEEDS)}", "train", "stacked"),
            ("Training one seed alone", "train", "alone"),
            ("Sampling", "sample", "sample"),
        )
        for dataset in plain
    ]
    rows.append(
        ("Table 1 from cold", len(SEEDS) * sum(each["all"] for each in plain.values()), cold)
    )
    ratios = [(*row, row[1] / row[2]) for row in rows]
    print(tabulate(ratios, ["", "Plain PyG, s", "Ours, s", "Ratio"], "pipe", floatfmt=".2f"))
    print(f"\nLargest job: {peak_gb:.2f} GB. A run with nothing to do: {no_op:.2f} s.")


if __name__ == "__main__":
    main()
