"""Exact neighbour search beside FAISS and blocked torch, on the same threads, in one run.

python benchmarks/neighbour_search.py [--records 230000] [--repeats few many] [--widths 384 3072]

Needs `pip install faiss-cpu`. Ours is timed in full, set-up included. The rivals cost the same for
every query, so theirs is scaled up from a sample, and they are spared the test for a link.
"""

import argparse
import os
import time
from collections.abc import Callable
from itertools import product

import faiss
import numpy as np
import scipy.sparse as sp
import torch
from tabulate import tabulate

from hospital import DISTINCT, RECORDS, TERMS, Hospital
from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.graph.patient_index import PatientIndex
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.graph.subgraphs import NOBODY

K, THREADS = 8, os.cpu_count() or 1
TIMED, CHECKED, BLOCK = 1024, 128, 16_384


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def term_vectors(width: int) -> Floats:
    """Random, but shaped like an encoder's: a few strong axes, and cosines of about 0.5."""
    rng = np.random.default_rng(0)
    vectors = rng.standard_normal((TERMS, width), np.float32) * np.arange(1, width + 1) ** -0.6
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors[:, -1] += 1
    return unit(vectors).astype(np.float32)


def unit(vectors: Floats) -> Floats:
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def time_rivals(past: sp.csr_array, vectors: Floats) -> tuple[float, float]:
    """Seconds a query."""
    patients = unit(past @ vectors)
    index, tensor = faiss.IndexFlatIP(vectors.shape[1]), torch.from_numpy(patients)
    index.add(patients)
    by_faiss = seconds(lambda: index.search(patients[:TIMED], K + 1))
    by_torch = seconds(lambda: [(tensor[:TIMED] @ b.T).topk(K + 1) for b in tensor.split(BLOCK)])
    return by_faiss / TIMED, by_torch / TIMED


def brute_force(terms: sp.csr_array, vectors: Floats, past: int, records: Integers) -> Integers:
    precise = vectors.astype(np.float64)
    queries, blocks = unit(terms[records] @ precise), range(0, past, BLOCK)
    cosines = np.hstack(
        [queries @ unit(terms[b : min(b + BLOCK, past)] @ precise).T for b in blocks]
    )
    linked = (terms[records] @ terms[:past].T).toarray() > 0
    linked &= records[:, None] != np.arange(past)
    best = np.argsort(np.where(linked, -cosines.round(6), np.inf), axis=1, kind="stable")[:, :K]
    return np.where(np.take_along_axis(linked, best, axis=1), best, -1)


def compare(records: int, repeats: str, width: int) -> list[object]:
    terms, vectors = Hospital.draw(records, DISTINCT[repeats]).terms, term_vectors(width)
    past, everyone = records * 4 // 5, np.arange(records)
    started = time.perf_counter()
    index = PatientIndex(terms[:past], vectors, SamplingSettings(K, 1), THREADS)
    found = index.search(terms, np.where(everyone < past, everyone, NOBODY))
    ours = time.perf_counter() - started
    rivals = [records * each for each in time_rivals(terms[:past], vectors)]
    checked = np.random.default_rng(0).choice(records, CHECKED, replace=False)
    same = (found[checked] == brute_force(terms, vectors, past, checked)).all(axis=1).sum()
    return [repeats, width, *rivals, ours, min(rivals) / ours, f"{same} of {CHECKED}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=RECORDS)
    parser.add_argument("--repeats", nargs="+", choices=DISTINCT, default=list(DISTINCT))
    parser.add_argument("--widths", nargs="+", type=int, default=[384, 3072])
    options = parser.parse_args()
    torch.set_num_threads(THREADS)
    faiss.omp_set_num_threads(THREADS)
    warm_up = PatientIndex(sp.eye_array(2, format="csr"), np.eye(2), SamplingSettings(K, 1))
    warm_up.search(warm_up.symptoms, warm_up.everyone)
    rows = [compare(options.records, *case) for case in product(options.repeats, options.widths)]
    header = ["Repeats", "Width", "FAISS, s", "Torch, s", "Ours, s", "Ratio", "As brute force"]
    print(tabulate(rows, header, "pipe", floatfmt=".1f"))


if __name__ == "__main__":
    main()
