"""Batches for one layer of another kind. Only the edges into a centre matter then, so a batch is a
star around each."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from spkgdiag.nn.network import Batch
from spkgdiag.nn.subgraph_inputs import SubgraphInputs


class Stars(NamedTuple):
    edge_index: Tensor
    weights: Tensor
    """Each edge's 1 / sqrt(deg_i deg_j), with degrees counted in the whole subgraph."""
    centres: int
    """They are the first nodes."""

    def with_self_loops(self) -> Tensor:
        loops = torch.arange(self.centres, device=self.edge_index.device).expand(2, -1)
        return torch.cat([self.edge_index, loops], dim=1)

    def sum(self, weights: Tensor, x: Tensor) -> Tensor:
        """Over the edges `with_self_loops`. A product is far faster than a message an edge."""
        source, target = self.with_self_loops()
        return weights.new_zeros(self.centres, len(x)).index_put((target, source), weights) @ x


class StarInputs(SubgraphInputs):
    def _nodes(self, centres: Tensor) -> Batch:
        (records,) = centres.cpu().numpy()
        links = self.graph.members[records]
        links.eliminate_zeros()
        members = np.unique(links.indices)
        links = links[:, members].tocoo()
        own, others = self.graph.centres.vectors[records], self.graph.senders.vectors[members]
        x = self._with_constant(own, others)
        edges = torch.tensor(np.stack([len(records) + links.col, links.row]), dtype=torch.int64)
        stars = Stars(edges.to(self.device), torch.tensor(links.data).to(x), len(records))
        return Batch(x[None], len(records), (stars,))
