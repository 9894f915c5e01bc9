"""PyG's GAT, with one head, in place of the paper's layer."""

from typing import Any

from spkgdiag.methods.layers import register_layer
from spkgdiag.nn.layer import Layer


@register_layer
class GAT(Layer):
    key, title, incoming_only = "gat", "GAT", True

    def make(self, width: int) -> Any:
        from torch_geometric.nn import GATConv

        return GATConv(width, width)

    def on_stars(self, conv: Any, x: Any, stars: Any) -> Any:
        h = conv.lin(x)
        scores = h @ conv.att_src[0].T, h[: stars.centres] @ conv.att_dst[0].T
        attention = conv.edge_updater(stars.with_self_loops(), alpha=scores, edge_attr=None)
        return stars.sum(attention[:, 0], h) + conv.bias
