"""PyG's GCN and GAT in place of the paper's layer.

With one layer only the edges into a centre matter, so a batch is a star around each centre.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
import scipy.sparse as sp
import torch
from torch import Generator, Tensor, nn
from torch_geometric.nn import GATConv, GCNConv

from spkgdiag.models.inputs import Inputs
from spkgdiag.models.mpnn_conv import sparse_adjacency
from spkgdiag.models.network import Batch


class _ProductGATConv(GATConv):  # type: ignore[misc]
    """GAT with one head, summing by a matrix product. A message for each edge is far slower."""

    def propagate(
        self, edge_index: Tensor, x: tuple[Tensor, Tensor], alpha: Tensor, size: object
    ) -> Tensor:
        (sources, targets), (source, target) = x, edge_index
        weights = alpha.new_zeros(len(targets), len(sources)).index_put(
            (target, source), alpha[:, 0]
        )
        return (weights @ sources[:, 0])[:, None]


class PyGLayer(nn.Module):
    """h = ReLU(conv(x)). Shapes: x [1, nodes, width] -> [1, centres, width], for one seed."""

    def __init__(self, attention: bool, generators: Sequence[Generator], width: int) -> None:
        super().__init__()
        with torch.random.fork_rng(devices=[]):  # PyG draws its weights from the global generator.
            torch.default_generator.manual_seed(generators[0].initial_seed())
            conv = _ProductGATConv if attention else partial(GCNConv, normalize=False)
            self.conv = conv(width, width, add_self_loops=False)

    def forward(self, x: Tensor, edge_index: Tensor, weights: Tensor) -> Tensor:
        centres = int(edge_index[1, -1]) + 1
        if isinstance(self.conv, GATConv):
            out: Tensor = self.conv((x[0], x[0, :centres]), edge_index)
        else:
            out = self.conv(x[0], sparse_adjacency(edge_index, weights, x.shape[1]))[:centres]
        return out.relu()[None]


class StarInputs(Inputs):
    """Each centre with its linked members and a self-loop, under GCN's weights."""

    def _nodes(self, centres: Tensor) -> Batch:
        (records,) = centres.cpu().numpy()
        links = self.graph.members[records]
        links.eliminate_zeros()
        # The stored weight is 1 / sqrt(deg_i deg_j), and GCN counts the self-loop in each degree.
        degrees = np.diff(links.indptr)
        own = np.repeat(degrees, degrees)
        links.data = ((own + 1) * (1 / (links.data**2 * own) + 1)) ** -0.5
        members = np.unique(links.indices)
        star = sp.hstack([sp.diags_array(1 / (degrees + 1)), links[:, members]], "csr").tocoo()
        x = self._with_constant(
            self.graph.centres.vectors[records], self.graph.past.vectors[members]
        )
        edge_index = torch.tensor(np.stack([star.col, star.row]), dtype=torch.int64)
        structure = edge_index.to(self.device), torch.tensor(star.data).to(x)
        return Batch(x[None], len(records), structure)


class GCNInputs(StarInputs):
    layer_type = staticmethod(partial(PyGLayer, False))


class GATInputs(StarInputs):
    layer_type = staticmethod(partial(PyGLayer, True))
