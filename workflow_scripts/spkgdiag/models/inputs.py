"""What the network reads for a batch of centre patients."""

from abc import ABC, abstractmethod

import numpy as np
import torch
from torch import Tensor

from spkgdiag.common.arrays import Floats
from spkgdiag.models.mpnn import MPNNUpdate
from spkgdiag.models.network import Bags, Batch, LayerType
from spkgdiag.models.patient_graph import PatientGraph


class Inputs(ABC):
    layer_type: LayerType
    """The form of the layer that reads these batches."""

    def __init__(self, graph: PatientGraph, device: str) -> None:
        self.graph, self.device = graph, device

    def batch(self, centres: Tensor) -> Batch:
        """`centres` holds record numbers: [networks, centres], or one row that they share."""
        batch = self._nodes(centres)
        if self.graph.tokens is None:
            return batch
        (records,) = centres.cpu().numpy()
        rows = self.graph.tokens[records]
        parts = rows.indices.astype(np.int64), rows.indptr[:-1].astype(np.int64), rows.data
        return batch._replace(tokens=Bags(*(torch.from_numpy(p).to(self.device) for p in parts)))

    @abstractmethod
    def _nodes(self, centres: Tensor) -> Batch: ...

    def _features(self) -> Floats:
        """Each patient's vector, and a constant 1."""
        return np.pad(self.graph.vectors, ((0, 0), (0, 1)), constant_values=1)


class GatheredInputs(Inputs):
    """For one layer. The projection is linear, so neighbours are summed once, before training."""

    layer_type = MPNNUpdate

    def __init__(self, graph: PatientGraph, device: str) -> None:
        super().__init__(graph, device)
        own = self._features()
        gathered = graph.members @ own[graph.training]
        self._pairs = torch.from_numpy(np.stack([own, gathered], axis=1)).to(device)

    def _nodes(self, centres: Tensor) -> Batch:
        seeds, size = centres.shape
        pairs = self._pairs.index_select(0, centres.flatten())
        return Batch(pairs.view(seeds, 2 * size, -1), size, stride=2)
