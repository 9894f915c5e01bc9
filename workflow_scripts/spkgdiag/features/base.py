"""What a featurizer is."""

from abc import ABC, abstractmethod
from typing import Self

import polars as pl
import scipy.sparse as sp


class Featurizer(ABC):
    """Turns records into a matrix with a row a record. Training records decide its columns."""

    @abstractmethod
    def fit_transform(self, records: pl.DataFrame) -> sp.csr_array: ...

    @abstractmethod
    def transform(self, records: pl.DataFrame) -> sp.csr_array: ...

    def fit(self, records: pl.DataFrame) -> Self:
        self.fit_transform(records)
        return self
