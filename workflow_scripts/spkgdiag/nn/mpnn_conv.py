"""The paper's layer as a PyTorch Geometric convolution."""

import warnings
from collections.abc import Sequence

import torch
from torch import Generator, Tensor, nn
from torch.nn import functional
from torch_geometric.nn import Linear, MessagePassing
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.typing import Adj, OptTensor
from torch_geometric.utils import spmm, to_torch_csr_tensor

from spkgdiag.nn.mpnn import MPNNUpdate

warnings.filterwarnings("ignore", "Sparse (CSR tensor support is in beta|invariant checks are)")


class MPNNConv(MessagePassing):  # type: ignore[misc]
    """The message-passing layer of the SPKGDiag paper (Eq. 7), over each node's neighbours j:

        h_i = x_i + LeakyReLU(x_i T + sum_j x_j E / sqrt(deg_i deg_j))

    Where `in_channels` and `out_channels` differ, the first x_i goes through a linear map.

    Shapes: x [nodes, in_channels]; edge_index [2, edges], or a sparse matrix of targets by sources;
    optionally edge_weight [edges] -> [nodes, out_channels].

    >>> MPNNConv(16, 32)(torch.randn(3, 16), torch.tensor([[0, 1], [1, 0]])).shape
    torch.Size([3, 32])
    """

    def __init__(self, in_channels: int, out_channels: int, **options: object) -> None:
        super().__init__(**{"aggr": "add", **options})
        self.in_channels, self.out_channels = in_channels, out_channels
        self.lin_self = Linear(in_channels, out_channels, bias=False)
        self.lin_edge = Linear(in_channels, out_channels, bias=False)
        is_square = in_channels == out_channels
        self.lin_skip = nn.Identity() if is_square else Linear(in_channels, out_channels, False)

    def reset_parameters(self) -> None:
        for linear in self.children():
            getattr(linear, "reset_parameters", lambda: None)()

    def forward(self, x: Tensor, edge_index: Adj, edge_weight: OptTensor = None) -> Tensor:
        edges, weights = gcn_norm(
            edge_index, edge_weight, x.size(self.node_dim), False, False, self.flow, x.dtype
        )
        # propagate_type: (x: Tensor, edge_weight: OptTensor)
        messages = self.propagate(edges, x=self.lin_edge(x), edge_weight=weights)
        output: Tensor = self.lin_skip(x) + functional.leaky_relu(self.lin_self(x) + messages)
        return output

    def message(self, x_j: Tensor, edge_weight: Tensor) -> Tensor:
        return edge_weight.view(-1, 1) * x_j

    def message_and_aggregate(self, adj_t: Adj, x: Tensor) -> Tensor:
        summed: Tensor = spmm(adj_t, x, reduce=self.aggr)
        return summed


class StackedMPNNConv(nn.Module):
    """The same layer for stacked networks: x [networks, nodes, width]. Our subgraphs are dense, so
    one sparse product gathers the neighbours for them all."""

    def __init__(self, generators: Sequence[Generator], width: int) -> None:
        super().__init__()
        self.combine = MPNNUpdate(generators, width)

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        networks, nodes, width = x.shape
        edges, weights = gcn_norm(edge_index, None, nodes, add_self_loops=False, dtype=x.dtype)
        adjacency = to_torch_csr_tensor(edges.flip(0), weights, nodes)
        gathered = spmm(adjacency, x.transpose(0, 1).flatten(1)).view(nodes, networks, width)
        pairs = torch.stack([x, gathered.transpose(0, 1)], dim=2)
        updated: Tensor = self.combine(pairs.flatten(1, 2))
        return updated
