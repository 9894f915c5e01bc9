"""What any method must beat: the classes, ranked by how common they are in training."""

from typing import Self

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.methods.base import Context, Method, MethodSpec, register_method


@register_method
class Majority(Method):
    spec = MethodSpec(
        "majority", "Majority class", reads="nothing", tables=(2,), cross_validated=False
    )

    def fit(self, records: pl.DataFrame, targets: Integers, context: Context) -> Self:
        self._shares = np.bincount(targets) / len(targets)
        return self

    def predict_log_proba(self, records: pl.DataFrame) -> Floats:
        return np.tile(np.log(self._shares), (len(records), 1))
