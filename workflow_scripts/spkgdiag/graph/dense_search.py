"""The same exact search in torch, for a GPU, where weighing every patient beats pruning."""

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor
from torch.nn import functional

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.common.progress import progress
from spkgdiag.graph.index import distinct_sets
from spkgdiag.graph.subgraphs import NOBODY, SHORTEST, TIE_SCALE

CELLS_PER_BLOCK = 2**25
UNLINKED = torch.iinfo(torch.int64).min


class DenseSearch:
    """Fitted on the training patients' symptoms; neighbours are positions among them."""

    def __init__(
        self, training_symptoms: sp.csr_array, symptom_vectors: Floats, device: str
    ) -> None:
        self._vectors = torch.tensor(symptom_vectors, dtype=torch.float32, device=device).double()
        self._patients = self._bags(training_symptoms)
        self._height = max(
            1, CELLS_PER_BLOCK // max(*training_symptoms.shape, *self._vectors.shape)
        )
        sums = (_sum(self._bags(b), self._vectors) for b in self._blocks(training_symptoms))
        self._lengths = torch.cat([each.norm(dim=1) for each in sums]).clamp(min=SHORTEST)

    def rank(self, symptoms: sp.csr_array, places: int, threads: int = 1) -> Integers:
        """Each patient's most similar linked training patients, and the earlier among equals."""
        sets, set_of = distinct_sets(symptoms)
        blocks = self._blocks(sets)
        found = [self._rank(block, places) for block in progress(blocks, len(blocks), "blocks")]
        ranked = torch.cat(found)
        padded = functional.pad(ranked, (0, places - ranked.shape[1]), value=NOBODY)
        return padded.int().cpu().numpy()[set_of]

    def _rank(self, sets: sp.csr_array, places: int) -> Tensor:
        units = functional.normalize(_sum(self._bags(sets), self._vectors), eps=SHORTEST)
        similarities = _sum(self._patients, self._vectors @ units.T).T / self._lengths
        held = torch.zeros(sets.shape[::-1], device=units.device)
        held[tuple(self._numbers(axis) for axis in sets.T.tocoo().coords)] = 1
        count = len(self._lengths)
        keys = (similarities * TIE_SCALE).round().long() * count
        keys -= torch.arange(count, device=keys.device)
        keys.masked_fill_(_sum(self._patients, held).T == 0, UNLINKED)
        best = keys.topk(min(places, count))
        return best.indices.masked_fill(best.values == UNLINKED, NOBODY)

    def _blocks(self, sets: sp.csr_array) -> list[sp.csr_array]:
        starts = range(0, sets.shape[0], self._height)
        return [sets[start : start + self._height] for start in starts]

    def _bags(self, sets: sp.csr_array) -> tuple[Tensor, Tensor]:
        return self._numbers(sets.indices), self._numbers(sets.indptr[:-1])

    def _numbers(self, numbers: Integers) -> Tensor:
        return torch.from_numpy(numbers.astype(np.int64)).to(self._vectors.device)


def _sum(bags: tuple[Tensor, Tensor], table: Tensor) -> Tensor:
    """For each set, the sum of its symptoms' rows."""
    symptoms, offsets = bags
    return functional.embedding_bag(symptoms, table, offsets, mode="sum")
