"""PyG's GCN in place of the paper's layer."""

from typing import Any

from spkgdiag.methods.layers import register_layer
from spkgdiag.nn.layer import Layer


@register_layer
class GCN(Layer):
    key, title = "gcn", "GCN"
    incoming_only = True  # As the stars' weights hold the degrees that it needs.

    def make(self, width: int) -> Any:
        from torch_geometric.nn import GCNConv

        return GCNConv(width, width)

    def on_stars(self, conv: Any, x: Any, stars: Any) -> Any:
        import torch

        target = stars.edge_index[1]
        degrees = torch.bincount(target, minlength=stars.centres)
        senders = 1 / (stars.weights**2 * degrees[target])
        # GCN counts a self-loop in each degree.
        products = torch.cat([(degrees[target] + 1) * (senders + 1), (degrees + 1) ** 2])
        return conv.lin(stars.sum(products.rsqrt(), x)) + conv.bias
