"""Array types, and `.npz` files of dense and sparse arrays."""

from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from spkgdiag.common.files import reading, writing

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]

UNLABELLED = -100
"""The class number of a record without a diagnosis. Torch's cross-entropy skips it."""
MOST_CELLS = 3_000_000
"""Of records by classes, in one block of work or in a sample that a few numbers are fitted on."""

_CSR_PARTS = ("data", "indices", "indptr", "shape")


def log_softmax(logits: Floats) -> Floats:
    """Along the last axis. Importing scipy's would slow each command's start."""
    shifted: Floats = logits - logits.max(axis=-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted


def within_cells(records: int, classes: int) -> int:
    return min(records, MOST_CELLS // classes)


def sample(records: int, most: int, classes: int) -> Integers:
    """Rows at random, the same each time."""
    return np.random.default_rng(0).permutation(records)[: within_cells(most, classes)]


def save_arrays(path: Path, **arrays: NDArray[Any] | sp.csr_array) -> None:
    flat: dict[str, Any] = {}
    for name, array in arrays.items():
        if sp.issparse(array):
            flat |= {f"{name}.{part}": getattr(array, part) for part in _CSR_PARTS}
        else:
            flat[name] = array
    with writing(path) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, **flat)


def load_arrays(path: Path) -> dict[str, Any]:
    with reading(path), path.open("rb") as file:
        arrays = dict(np.load(file))
    for name in [key.removesuffix(".indptr") for key in arrays if key.endswith(".indptr")]:
        data, indices, indptr, shape = (arrays.pop(f"{name}.{part}") for part in _CSR_PARTS)
        arrays[name] = sp.csr_array((data, indices, indptr), shape=tuple(shape))
    return arrays
