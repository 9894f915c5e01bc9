"""What another message-passing layer must say of itself, to take the place of the paper's."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from torch import Tensor, nn

    from spkgdiag.nn.stars import Stars


class Layer(ABC):
    """A PyTorch Geometric convolution, which the network follows with a ReLU.

    >>> from torch_geometric.nn import GraphConv
    >>> class Summing(Layer):
    ...     key, title, incoming_only = "summing", "GraphConv", True
    ...     def make(self, width):
    ...         return GraphConv(width, width)
    >>> Summing().make(64)
    GraphConv(64, 64)
    """

    key: ClassVar[str]
    title: ClassVar[str]
    incoming_only: ClassVar[bool] = False
    """True if a node's output rests on its own incoming edges alone, and not on its neighbours'
    degrees. A network of one layer is then given no other edge, which is many times faster."""

    @abstractmethod
    def make(self, width: int) -> "nn.Module":
        """A module from x [nodes, width] and an edge index [2, edges] to [nodes, width]."""

    def on_stars(self, conv: "nn.Module", x: "Tensor", stars: "Stars") -> "Tensor":
        """The centres' output, where the layer is `incoming_only`."""
        output: Tensor = conv(x, stars.edge_index)
        return output[: stars.centres]
