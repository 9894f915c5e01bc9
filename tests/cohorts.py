"""Patients for tests: small random graphs, and Dxy where the mirror folder has it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import strategies as st

from spkgdiag.graph.index import patient_vectors
from spkgdiag.graph.sampling import sample_subgraphs
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.models.patient_graph import PatientGraph, Patients
from spkgdiag.records.benchmarks import read_benchmark
from spkgdiag.records.findings import incidence, vocabulary
from spkgdiag.records.schema import STATUSES, finding, record_table
from spkgdiag.workflow.config import load_config

ROOT = Path(__file__).resolve().parents[1]
MIRROR = ROOT.parent / "shared/benchmarks"
needs_mirror = pytest.mark.skipif(not MIRROR.is_dir(), reason="no benchmark mirror")
CONFIG = load_config()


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

    def graph(self, centres=slice(None), k=8, hops=2):
        symptoms, members = self.symptoms, self.sample(k, hops).members
        x = patient_vectors(symptoms, self.vectors)
        own, past = (Patients(symptoms[rows], x[rows]) for rows in (centres, self.training))
        return PatientGraph(own, past, members[centres])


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


def simulated_records(count=240, seed=0, signal="findings"):
    """Three diseases that show only in one part of the record. The last quarter is for testing."""
    rng, rows = np.random.default_rng(seed), []
    for number in range(count):
        disease = number % 3
        findings = [finding(f"noise {n}") for n in rng.choice(6, 2, replace=False)]
        row = {"id": str(number), "label": f"disease {disease}", "training": number < 0.75 * count}
        match signal:
            case "findings":
                findings.append(finding(f"sign {disease}"))
            case "status":
                findings.append(finding("sign", STATUSES[disease], "implicit"))
            case "text":
                row["text"] = f"Patient: it feels {['sharp', 'dull', 'burning'][disease]}"
            case "extras":
                row["extras"] = [f"ward={disease}"]
        rows.append(row | {"findings": findings})
    return record_table(rows)


def symptom_vectors(records, width=12):
    """Random, and the same for a symptom whatever its company."""
    draws = (np.random.default_rng(list(s.encode())) for s in vocabulary(records["findings"]))
    vectors = np.array([rng.normal(size=width) for rng in draws], np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def accuracy(predictions, records):
    truth = records.filter(~records["training"])["label"].to_numpy()
    return (predictions.classes[predictions.scores.argmax(2)] == truth).mean()
