"""Patients for tests: small random graphs, and Dxy where the mirror folder has it."""

from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
import scipy.sparse as sp
from hypothesis import strategies as st

from spkgdiag.experiments.predictions import fit_and_predict
from spkgdiag.graph.index import patient_vectors
from spkgdiag.graph.patient_graph import PatientGraph, Patients
from spkgdiag.graph.patient_index import PatientIndex
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.graph.source import GraphSource
from spkgdiag.graph.subgraphs import NOBODY
from spkgdiag.methods.base import METHODS, Context
from spkgdiag.records.benchmarks.base import read_benchmark
from spkgdiag.records.findings import incidence, vocabulary
from spkgdiag.records.schema import STATUSES, finding, record_table, withhold_test_labels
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

    @property
    def own(self):
        return np.where(self.training, self.training.cumsum() - 1, NOBODY)

    def index(self, k=8, hops=2, threads=1, kind=PatientIndex):
        return kind(self.symptoms[self.training], self.vectors, SamplingSettings(k, hops), threads)

    def sample(self, k=8, hops=2, threads=1):
        index, everyone = self.index(k, hops, threads), (self.symptoms, self.own)
        return SimpleNamespace(neighbours=index.search(*everyone), members=index.sample(*everyone))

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


def symptom_vectors(names, width=12):
    """Random, and the same for a symptom whatever its company."""
    vectors = np.array([np.random.default_rng(list(s.encode())).normal(size=width) for s in names])
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def context_for(settings, seeds=(0,)):
    return Context(list(seeds), settings, graphs=GraphSource(symptom_vectors, CONFIG.sampling))


def labelled(labels, others=None):
    """As the file of test labels has them."""
    return pl.DataFrame({"label": labels}).with_columns(
        other_labels=pl.Series(others or [None] * len(labels), dtype=pl.List(pl.String))
    )


def fit_predict(key, records, settings=None, seeds=(0,)):
    """The fitted method and its predictions, as the rule `train` makes them."""
    context = context_for(settings or METHODS[key].settings(CONFIG.recipes), seeds)
    return fit_and_predict(METHODS[key], withhold_test_labels(records)[0], context)


def accuracy(predictions, records):
    truth = records.filter(~records["training"])["label"].to_numpy()
    return (predictions.classes[predictions.scores.argmax(2)] == truth).mean()
