"""What the network reads for a batch of centre patients."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor

from spkgdiag.common.arrays import Floats
from spkgdiag.graph.patient_graph import PatientGraph
from spkgdiag.nn.bags import Bags
from spkgdiag.nn.mpnn import MPNNUpdate
from spkgdiag.nn.network import Batch, LayerType


class Inputs(ABC):
    layer_type: LayerType
    """The form of the layer that reads these batches."""

    def __init__(self, graph: PatientGraph, device: str) -> None:
        self.graph, self.device = graph, device
        self._tokens = None if graph.tokens is None else _TokenRows(graph.tokens, device)

    def batches(self, steps: Sequence[Tensor]) -> Iterator[Batch]:
        """Each step holds centres' numbers: [networks, centres], or one row that they share."""
        nodes = map(self._nodes, steps)
        if self._tokens is None:
            return nodes
        bags = self._tokens.bags([centres[0] for centres in steps])
        return (batch._replace(tokens=each) for batch, each in zip(nodes, bags, strict=True))

    @abstractmethod
    def _nodes(self, centres: Tensor) -> Batch: ...

    def _with_constant(self, *vectors: Floats) -> Tensor:
        """Patients' vectors one above another, each with a constant 1."""
        stacked = np.pad(np.vstack(vectors), ((0, 0), (0, 1)), constant_values=1)
        return torch.from_numpy(stacked).to(self.device)


class GatheredInputs(Inputs):
    """For one layer. The projection is linear, so neighbours are summed once, before training."""

    layer_type = MPNNUpdate

    def __init__(self, graph: PatientGraph, device: str) -> None:
        super().__init__(graph, device)
        own = graph.centres.vectors
        pairs = np.ones((len(own), 2, own.shape[1] + 1), own.dtype)
        pairs[:, 0, :-1], pairs[:, 1, :-1] = own, graph.members @ graph.senders.vectors
        pairs[:, 1, -1] = graph.members @ np.ones(len(graph.senders.vectors), own.dtype)
        self._pairs = torch.from_numpy(pairs).to(device)

    def _nodes(self, centres: Tensor) -> Batch:
        seeds, size = centres.shape
        pairs = self._pairs.index_select(0, centres.flatten())
        return Batch(pairs.view(seeds, 2 * size, -1), size, stride=2)


class _TokenRows:
    """A sparse matrix that stays on the device, and is sliced there."""

    def __init__(self, matrix: sp.csr_array, device: str) -> None:
        parts = matrix.indices, matrix.data, matrix.indptr.astype(np.int64)
        self._tokens, self._weights, bounds = (torch.from_numpy(p).to(device) for p in parts)
        self._starts, self._sizes = bounds[:-1], bounds.diff()

    def bags(self, steps: Sequence[Tensor]) -> Iterator[Bags]:
        """The steps' lengths are fetched together, so that no step waits for the host."""
        sizes = [self._sizes[rows] for rows in steps]
        totals = torch.stack([each.sum() for each in sizes]).tolist()
        return map(self._slice, steps, sizes, totals)

    def _slice(self, rows: Tensor, sizes: Tensor, total: int) -> Bags:
        offsets = sizes.cumsum(0) - sizes
        shifts = (self._starts[rows] - offsets).repeat_interleave(sizes, output_size=total)
        cells = shifts + torch.arange(total, device=rows.device)
        tokens, weights = (each.index_select(0, cells) for each in (self._tokens, self._weights))
        return Bags(tokens.long(), offsets, weights)
