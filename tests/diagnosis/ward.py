"""Invented visits whose diagnoses follow from a number, from order and from an earlier visit."""

from dataclasses import replace

import numpy as np
import polars as pl

from spkgdiag.records.settings import Columns, DatasetSettings
from spkgdiag.records.user_files import read_dataset
from tests.diagnosis.clinic import SMALL, build

COMPLAINTS = {
    "Arrhythmia": ["dizziness"],
    "Vertigo, benign": ["dizziness"],
    "Flu": ["fever", "cough"],
    "Bronchitis": ["cough", "fever"],
    "Eczema": ["rash"],
    "Psoriasis": ["rash"],
}


def visits(patients=400, seed=0):
    """A pulse far from 80, on either side, is arrhythmia. A rash comes back as what it was. Thirst
    is diabetes, which is never the main diagnosis."""
    rng, rows = np.random.default_rng(seed), []
    for patient in range(patients):
        disease = str(rng.choice(list(COMPLAINTS)))
        for month in range(1, 4 if COMPLAINTS[disease] == ["rash"] else 2):
            pulse = rng.choice([45, 140]) if disease == "Arrhythmia" else 80
            is_diabetic, is_measured = rng.random() < 0.3, rng.random() < 0.9
            rows.append(
                {
                    "patient": f"{seed}-{patient}",
                    "day": f"2024-{2 * month:02}-{1 + patient % 28:02}",
                    "symptoms": "; ".join(COMPLAINTS[disease] + ["thirst"] * is_diabetic),
                    "Pulse": f"{rng.normal(pulse, 6):.1f}".replace(".", ",") * is_measured,
                    "sex": rng.choice(["F", "f", "M"]),
                    "diagnosis": disease + "; Diabetes" * is_diabetic,
                }
            )
    return pl.DataFrame(rows)


def ward_model(folder):
    visits().write_csv(folder / "ward.csv")
    settings = DatasetSettings(folder / "ward.csv", date="day", extras=("Pulse", "sex"))
    recipe = replace(SMALL, width=32, epochs=20, batch_size=32)
    return build(read_dataset(settings).records, recipe, [0], Columns.of(settings))
