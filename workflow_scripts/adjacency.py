"""Index patients by their present symptoms, from which any block of the adjacency follows."""

from pathlib import Path

from spkgdiag.common.arrays import save_arrays
from spkgdiag.common.frames import load_frame
from spkgdiag.graph.index import SymptomIndex
from spkgdiag.records.findings import incidence, vocabulary
from spkgdiag.workflow.job import run


def main(findings: Path, index_file: Path) -> None:
    found = load_frame(findings)["findings"]
    save_arrays(index_file, **vars(SymptomIndex.of(incidence(found, vocabulary(found)))))


if __name__ == "__main__":
    run(main)
