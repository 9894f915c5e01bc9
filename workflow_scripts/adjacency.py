"""Index patients by their present symptoms, from which any block of the adjacency follows."""

from pathlib import Path

import scipy.sparse as sp

from spkgdiag.common.arrays import save_arrays
from spkgdiag.common.files import writing
from spkgdiag.common.frames import load_frame
from spkgdiag.graph.adjacency import whole_adjacency
from spkgdiag.graph.index import SymptomIndex
from spkgdiag.records.findings import present_symptoms
from spkgdiag.workflow.job import run


def main(findings: Path, index_file: Path) -> None:
    training = load_frame(findings, ["training", "findings"]).filter("training")
    save_arrays(index_file, **vars(SymptomIndex.of(present_symptoms(training))))


def whole(findings: Path, adjacency: Path, max_gb: float) -> None:
    """Of the test records too, for `scipy.sparse.load_npz`."""
    matrix = whole_adjacency(SymptomIndex.of(present_symptoms(load_frame(findings))), max_gb)
    with writing(adjacency) as draft, draft.open("wb") as file:
        sp.save_npz(file, matrix, compressed=False)


if __name__ == "__main__":
    run(main, whole)
