"""Records as matrices that are cheap to copy and to change."""

from dataclasses import dataclass

import scipy.sparse as sp

from spkgdiag.common.arrays import Integers
from spkgdiag.graph.subgraphs import NOBODY


@dataclass(frozen=True)
class EncodedRecords:
    marks: sp.csr_array
    """Records by the training symptoms."""
    terms: sp.csr_array
    """Records by tokens: the counts of wording and extra inputs."""
    own: Integers
    """Each record's place among the training patients, or NOBODY. Either all have one or none."""
    neighbours: Integers | None = None
    """Each one's in the graph, if they have been found already."""

    def __len__(self) -> int:
        return len(self.own)

    def __getitem__(self, rows: Integers | slice) -> "EncodedRecords":
        found = None if self.neighbours is None else self.neighbours[rows]
        return EncodedRecords(self.marks[rows], self.terms[rows], self.own[rows], found)

    @property
    def are_training(self) -> bool:
        return bool((self.own != NOBODY).any())
