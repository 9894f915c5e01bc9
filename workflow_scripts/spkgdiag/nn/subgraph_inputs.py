"""Batches of whole subgraphs, for networks of any depth and layers of any kind."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Generator, Tensor, nn

from spkgdiag.graph.induced import induced_edges
from spkgdiag.graph.patient_graph import PatientGraph
from spkgdiag.graph.rows import rows_of
from spkgdiag.nn.inputs import Inputs
from spkgdiag.nn.layer import Layer
from spkgdiag.nn.mpnn_conv import StackedMPNNConv
from spkgdiag.nn.network import Batch


class SubgraphInputs(Inputs):
    """The centres' induced subgraphs side by side, for one seed. They are built on the host."""

    def __init__(self, graph: PatientGraph, device: str, layer: Layer | None = None) -> None:
        super().__init__(graph, device)
        self.layer_type = partial(_StackedLayer, layer) if layer else StackedMPNNConv
        self._senders = rows_of(graph.senders.symptoms)

    def _nodes(self, centres: Tensor) -> Batch:
        (records,) = centres.cpu().numpy()
        graph, members = self.graph, self.graph.members[records]
        edges = induced_edges(members, graph.centres.symptoms[records], self._senders)
        own, others = graph.centres.vectors[records], graph.senders.vectors[members.indices]
        x = self._with_constant(own, others)
        return Batch(x[None], len(records), (torch.from_numpy(edges).to(self.device),))


class _StackedLayer(nn.Module):
    """h = ReLU(conv(x)), with a convolution for each of the stacked networks."""

    def __init__(self, layer: Layer, generators: Sequence[Generator], width: int) -> None:
        super().__init__()
        self.layer, self.convs = layer, nn.ModuleList(layer.make(width) for _ in generators)

    def forward(self, x: Tensor, edges: Any) -> Tensor:
        outputs = [
            conv(own, edges) if isinstance(edges, Tensor) else self.layer.on_stars(conv, own, edges)
            for conv, own in zip(self.convs, x, strict=True)
        ]
        return torch.stack(outputs).relu()
