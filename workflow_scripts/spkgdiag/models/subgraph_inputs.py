"""Batches of whole subgraphs, for networks of any depth."""

import numpy as np
import torch
from torch import Tensor

from spkgdiag.graph.induced import induced_edges
from spkgdiag.models.inputs import Inputs
from spkgdiag.models.mpnn_conv import MPNNConv
from spkgdiag.models.network import Batch
from spkgdiag.models.patient_graph import PatientGraph


class SubgraphInputs(Inputs):
    """The centres' induced subgraphs side by side, for one seed."""

    layer_type = MPNNConv

    def __init__(self, graph: PatientGraph, device: str) -> None:
        super().__init__(graph, device)
        self._patients = torch.from_numpy(self._features()).to(device)
        self._training_records = np.flatnonzero(graph.training)
        self._training_symptoms = graph.symptoms[graph.training]

    def _nodes(self, centres: Tensor) -> Batch:
        (records,) = centres.cpu().numpy()
        members, symptoms = self.graph.members[records], self.graph.symptoms[records]
        nodes = np.concatenate([records, self._training_records[members.indices]])
        edges = torch.from_numpy(induced_edges(members, symptoms, self._training_symptoms))
        return Batch(self._patients[nodes][None], len(records), (edges.to(self.device),))
