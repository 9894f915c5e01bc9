"""The adjacency A (Eq. 3). It is far from sparse, so it is made a block of rows at a time."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Integers
from spkgdiag.common.errors import InputError
from spkgdiag.common.progress import progress
from spkgdiag.graph.index import SymptomIndex

CELLS_PER_BLOCK = 2**24
BYTES_PER_EDGE = 5  # An int32 column and a bool.
ROWS_TO_ESTIMATE_FROM = 512


def adjacency_blocks(
    index: SymptomIndex, rows: Integers, symptoms: sp.csr_array | None = None
) -> Iterator[sp.csr_array]:
    """These rows of A, without self-loops. Given their `symptoms`, a row may be NOBODY's."""
    height = max(1, CELLS_PER_BLOCK // index.symptoms.shape[0])
    symptoms = index.symptoms[rows] if symptoms is None else symptoms
    patients, starts = index.patients.astype(bool), range(0, len(rows), height)
    for start in progress(starts, len(starts), "row blocks"):
        block = symptoms[start : start + height].astype(bool) @ patients
        own = np.repeat(rows[start : start + height], np.diff(block.indptr))
        block.data[block.indices == own] = False
        block.eliminate_zeros()
        yield block


def estimate_edges(index: SymptomIndex) -> int:
    """The entries of A, from a sample of its rows."""
    patients = index.symptoms.shape[0]
    rows = np.random.default_rng(0).permutation(patients)[:ROWS_TO_ESTIMATE_FROM]
    sampled = sum(block.nnz for block in adjacency_blocks(index, rows))
    return int(sampled * patients // len(rows))


def whole_adjacency(index: SymptomIndex, max_gb: float) -> sp.csr_array:
    edges = estimate_edges(index)
    if (gb := edges * BYTES_PER_EDGE / 1e9) > max_gb:
        raise InputError(
            f"The whole adjacency has about {edges:,} entries and would take {gb:.3g} GB, over "
            f"the limit of {max_gb:g} GB. No stage needs it. To write it anyway, raise "
            "adjacency.max_gb; building it takes twice that much memory."
        )
    blocks = adjacency_blocks(index, np.arange(index.symptoms.shape[0]))
    adjacency = sp.vstack(list(blocks), format="csr")
    adjacency.sort_indices()
    return adjacency
