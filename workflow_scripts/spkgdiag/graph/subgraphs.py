"""What sampling hands to training."""

from dataclasses import dataclass

import scipy.sparse as sp

from spkgdiag.common.arrays import Integers


@dataclass(frozen=True)
class Subgraphs:
    """A row for each record. Other patients are positions among the training records."""

    neighbours: Integers
    """The first hop, the most similar first."""
    members: sp.csr_array
    """An entry for each patient in the subgraph, holding the weight of its message."""
