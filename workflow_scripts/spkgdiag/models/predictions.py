"""What training hands to evaluation."""

from dataclasses import dataclass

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


def number_classes(training_labels: pl.Series) -> tuple[NDArray[np.str_], Integers]:
    """The sorted classes, and each label's place among them."""
    return np.unique(np.array(training_labels.to_list()), return_inverse=True)
