"""Batches of whole subgraphs, for networks of any depth."""

import torch
from torch import Tensor

from spkgdiag.graph.induced import induced_edges
from spkgdiag.graph.rows import rows_of
from spkgdiag.models.inputs import Inputs
from spkgdiag.models.mpnn_conv import MPNNConv
from spkgdiag.models.network import Batch
from spkgdiag.models.patient_graph import PatientGraph


class SubgraphInputs(Inputs):
    """The centres' induced subgraphs side by side, for one seed. They are built on the host."""

    layer_type = MPNNConv

    def __init__(self, graph: PatientGraph, device: str) -> None:
        super().__init__(graph, device)
        self._past = rows_of(graph.past.symptoms)

    def _nodes(self, centres: Tensor) -> Batch:
        (records,) = centres.cpu().numpy()
        graph, members = self.graph, self.graph.members[records]
        edges = induced_edges(members, graph.centres.symptoms[records], self._past)
        x = self._with_constant(graph.centres.vectors[records], graph.past.vectors[members.indices])
        return Batch(x[None], len(records), (torch.from_numpy(edges).to(self.device),))
