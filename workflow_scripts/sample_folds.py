"""Find the neighbours in each fold of one repeat, for every method and setting to share."""

from pathlib import Path

from spkgdiag.common.arrays import save_arrays
from spkgdiag.common.frames import load_frame
from spkgdiag.embedding.vectors import SymptomVectors
from spkgdiag.graph.patient_index import PatientIndex
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.records.findings import present_symptoms
from spkgdiag.workflow.job import run


def main(folder: Path, neighbours: Path, k: int) -> None:
    for fold in folder.glob("[0-9]*"):
        symptoms = present_symptoms(load_frame(fold / "findings.parquet").filter("training"))
        vectors = SymptomVectors.load(fold / "vectors.npz").vectors
        found = PatientIndex(symptoms, vectors, SamplingSettings(k, 1)).neighbours
        save_arrays(neighbours / f"{fold.name}.npz", symptoms=symptoms, neighbours=found)


if __name__ == "__main__":
    run(main)
