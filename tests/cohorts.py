"""Patients for tests: small random graphs, and Dxy where the mirror folder has it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import strategies as st

from spkgdiag.graph.sampling import sample_subgraphs
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.models.inputs import PatientGraph
from spkgdiag.records.benchmarks import read_benchmark
from spkgdiag.records.findings import incidence, vocabulary

ROOT = Path(__file__).resolve().parents[1]
MIRROR = ROOT.parent / "shared/benchmarks"
needs_mirror = pytest.mark.skipif(not MIRROR.is_dir(), reason="no benchmark mirror")


@dataclass
class Cohort:
    sets: list[set[int]]
    vectors: np.ndarray
    training: np.ndarray

    @property
    def symptoms(self):
        dense = [[s in symptoms for s in range(len(self.vectors))] for symptoms in self.sets]
        return sp.csr_array(np.array(dense, np.float32))

    def sample(self, k=8, hops=2, threads=1):
        settings = SamplingSettings(k, hops)
        return sample_subgraphs(self.symptoms, self.vectors, self.training, settings, threads)

    def graph(self, k=8, hops=2):
        return PatientGraph(
            self.symptoms, self.vectors, self.training, self.sample(k, hops).members
        )


def random_cohort(seed, patients=40, symptoms=9, most=4, width=6):
    """Has repeated sets, patients with no symptoms, and training records in no special place."""
    rng = np.random.default_rng(seed)
    sets = [set(rng.choice(symptoms, rng.integers(most + 1)).tolist()) for _ in range(patients)]
    training = rng.random(patients) < 0.75
    training[rng.permutation(patients)[:3]] = True, True, False
    return Cohort(sets, rng.normal(size=(symptoms, width)), training)


cohorts = st.builds(
    random_cohort, st.integers(0, 10**6), patients=st.integers(3, 40), symptoms=st.integers(1, 14)
)


def dxy_cohort():
    """Dxy's real graph, under random symptom vectors."""
    records = read_benchmark("dxy", [MIRROR / "dxy/goal_set.p"])
    symptoms = incidence(records["findings"], vocabulary(records["findings"]))
    sets = [set(np.flatnonzero(row).tolist()) for row in symptoms.toarray()]
    vectors = np.random.default_rng(0).normal(size=(symptoms.shape[1], 16))
    return Cohort(sets, vectors, records["training"].to_numpy())
