"""Write all of the adjacency, for `scipy.sparse.load_npz`."""

from pathlib import Path

import scipy.sparse as sp

from spkgdiag.common.arrays import load_arrays
from spkgdiag.common.files import writing
from spkgdiag.graph.adjacency import whole_adjacency
from spkgdiag.graph.index import SymptomIndex
from spkgdiag.workflow.job import run


def main(index_file: Path, adjacency: Path, max_gb: float) -> None:
    matrix = whole_adjacency(SymptomIndex(**load_arrays(index_file)), max_gb)
    with writing(adjacency) as draft, draft.open("wb") as file:
        sp.save_npz(file, matrix, compressed=False)


if __name__ == "__main__":
    run(main)
