"""What training hands to evaluation."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from spkgdiag.common.arrays import Floats, Integers


@dataclass(frozen=True)
class Predictions:
    scores: Floats
    """[seeds, test records, classes]; the highest is the diagnosis."""
    classes: NDArray[np.str_]
    seeds: Integers
    vectors: Floats = field(default_factory=lambda: np.zeros((0, 0)))
    """What a network's first seed made of each test record."""
    note: NDArray[np.str_] = field(default_factory=lambda: np.array(""))
    """Says so when the method ran on less than it was given."""


def number_classes(records: pl.DataFrame) -> tuple[NDArray[np.str_], Integers]:
    """The sorted classes, and each training record's place among them."""
    labels = records["label"].filter(records["training"])
    return np.unique(np.array(labels.to_list()), return_inverse=True)
