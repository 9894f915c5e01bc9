"""A small model of invented patients, built as the workflow builds one."""

from dataclasses import replace

import numpy as np
import polars as pl

from spkgdiag.diagnosis.pipeline import Pipeline
from spkgdiag.methods.base import METHODS
from spkgdiag.records.schema import finding, record_table
from spkgdiag.records.settings import Columns
from tests.cohorts import CONFIG, context_for

DISEASES = {
    "Cold": ["Cough", "Runny nose", "Sneezing"],
    "Flu": ["Cough", "Fever", "Chills"],
    "Gastritis": ["Nausea", "Vomiting", "No appetite"],
    "Migraine": ["Nausea", "Headache", "Dizziness"],
}
SYMPTOMS = sorted({symptom for own in DISEASES.values() for symptom in own})
SMALL = replace(CONFIG.recipes.tuned, width=8, whitened=4, epochs=4)
ABOUT = {
    "dataset": "clinic",
    "method": "m",
    "n_test": 1,
    "accuracy": 1,
    "macro_f1": 1,
    "declined": 0,
}


def patients(count=1200, worded=False):
    """Only present symptoms are recorded, and the first is the complaint. Half are for testing."""
    rng, rows = np.random.default_rng(0), []
    while len(rows) < count:
        disease = str(rng.choice(list(DISEASES)))
        chances = [0.6 if symptom in DISEASES[disease] else 0.08 for symptom in SYMPTOMS]
        if own := rng.permutation(
            np.compress(rng.random(len(SYMPTOMS)) < chances, SYMPTOMS)
        ).tolist():
            findings = [finding(own[0]), *(finding(s, source="implicit") for s in own[1:])]
            row = {"id": str(len(rows)), "label": disease, "training": len(rows) < count / 2}
            rows.append(row | {"findings": findings, "text": " and ".join(own) if worded else None})
    return record_table(rows)


def fit(records, recipe=SMALL, seeds=(0, 1), columns=None):
    given = METHODS["tuned"], context_for(recipe, seeds), CONFIG.extraction.in_use(), None
    return Pipeline.fit(records.filter("training"), *given, columns or Columns())


def build(*arguments, **options):
    return fit(*arguments, **options).model


def held_out(records):
    return records.filter(~pl.col("training"))


def as_dict(diagnoses):
    return {each.disease: each.probability for each in diagnoses}
