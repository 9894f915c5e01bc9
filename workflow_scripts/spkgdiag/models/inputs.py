"""What the network reads for a batch of centre patients."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor

from spkgdiag.common.arrays import Floats, Mask
from spkgdiag.graph.index import patient_vectors
from spkgdiag.models.mpnn import MPNNUpdate
from spkgdiag.models.network import Batch, LayerType


@dataclass(frozen=True)
class PatientGraph:
    """All records, and for each its sampled subgraph among the training ones."""

    symptoms: sp.csr_array
    symptom_vectors: Floats
    training: Mask
    members: sp.csr_array

    def features(self) -> Floats:
        """Each patient's vector, and a constant 1."""
        vectors = patient_vectors(self.symptoms, self.symptom_vectors)
        return np.pad(vectors, ((0, 0), (0, 1)), constant_values=1)


class Inputs(Protocol):
    layer_type: LayerType
    """The form of the layer that reads these batches."""

    def batch(self, centres: Tensor) -> Batch:
        """`centres` holds record numbers, [seeds, centres]."""


class GatheredInputs:
    """For one layer. The projection is linear, so neighbours are summed once, before training."""

    def __init__(self, graph: PatientGraph, device: str) -> None:
        self.layer_type: LayerType = MPNNUpdate
        own = graph.features()
        gathered = graph.members @ own[graph.training]
        self._pairs = torch.from_numpy(np.stack([own, gathered], axis=1)).to(device)

    def batch(self, centres: Tensor) -> Batch:
        seeds, size = centres.shape
        return Batch(self._pairs.index_select(0, centres.flatten()).view(seeds, 2 * size, -1), size)


class SubgraphInputs:
    """For any depth, and one seed: the centres' induced subgraphs, side by side."""

    def __init__(self, graph: PatientGraph, device: str) -> None:
        # PyG and numba take seconds to import, and a one-layer network needs neither.
        from spkgdiag.graph.induced import induced_edges
        from spkgdiag.models.mpnn_conv import MPNNConv

        self.layer_type: LayerType = MPNNConv
        self._induced_edges = induced_edges
        self._graph, self._features = graph, torch.from_numpy(graph.features()).to(device)
        self._training_records = np.flatnonzero(graph.training)
        self._training_symptoms = graph.symptoms[graph.training]

    def batch(self, centres: Tensor) -> Batch:
        (records,) = centres.cpu().numpy()
        members, symptoms = self._graph.members[records], self._graph.symptoms[records]
        nodes = np.concatenate([records, self._training_records[members.indices]])
        edges = self._induced_edges(members, symptoms, self._training_symptoms)
        edge_index = torch.from_numpy(edges).to(self._features.device)
        return Batch(self._features[nodes][None], len(records), (edge_index,))
