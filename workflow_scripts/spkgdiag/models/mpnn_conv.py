"""The paper's layer as a PyTorch Geometric convolution."""

import warnings
from collections.abc import Sequence

import torch
from torch import Generator, Tensor
from torch_geometric.nn import MessagePassing
from torch_geometric.utils import degree, spmm, to_torch_csr_tensor

from spkgdiag.models.mpnn import MPNNUpdate

warnings.filterwarnings("ignore", "Sparse (CSR tensor support is in beta|invariant checks are)")


def sparse_adjacency(edge_index: Tensor, weights: Tensor, nodes: int) -> Tensor:
    """Targets by sources. Our graphs are dense, so a product beats a message for each edge."""
    adjacency: Tensor = to_torch_csr_tensor(edge_index.flip(0), weights, nodes)
    return adjacency


class MPNNConv(MessagePassing):  # type: ignore[misc]
    """h_i = x_i + LeakyReLU(x_i T + sum_j x_j E / sqrt(deg_i deg_j)), over i's neighbours j.

    Shapes: x [seeds, nodes, width], edge_index [2, edges] -> [seeds, nodes, width].
    """

    def __init__(self, generators: Sequence[Generator], width: int) -> None:
        super().__init__(aggr="add", node_dim=0)
        self.combine = MPNNUpdate(generators, width)

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        seeds, nodes, width = x.shape
        source, target = edge_index
        scale = degree(target, nodes, x.dtype).clamp(min=1).rsqrt()
        weights = sparse_adjacency(edge_index, scale[source] * scale[target], nodes)
        gathered = self.propagate(weights, x=x.transpose(0, 1).flatten(1))
        gathered = gathered.view(nodes, seeds, width).transpose(0, 1)
        updated: Tensor = self.combine(torch.stack([x, gathered], dim=2).flatten(1, 2))
        return updated

    def message_and_aggregate(self, adj_t: Tensor, x: Tensor) -> Tensor:
        gathered: Tensor = spmm(adj_t, x, reduce="sum")
        return gathered
