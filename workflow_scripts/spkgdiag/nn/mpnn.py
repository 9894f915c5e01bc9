"""The arithmetic of the paper's layer (Eq. 7), apart from how neighbours are gathered."""

from collections.abc import Sequence

import torch
from torch import Generator, Tensor, nn
from torch.nn import functional

from spkgdiag.nn.stacked import uniform_weights


class MPNNUpdate(nn.Module):
    """h_i = x_i + LeakyReLU(x_i T + g_i E), where g_i = sum_j x_j / sqrt(deg_i deg_j).

    Shapes: [seeds, 2 patients, width] -> [seeds, patients, width]. The rows alternate x_i and
    g_i, and the weight is T above E, so the layer is one matrix product.
    """

    def __init__(self, generators: Sequence[Generator], width: int) -> None:
        super().__init__()
        self.weight = uniform_weights(generators, width, 2 * width, width)

    def forward(self, alternating: Tensor) -> Tensor:
        seeds, _, width = alternating.shape
        pairs = alternating.view(seeds, -1, 2 * width)
        return pairs[..., :width] + functional.leaky_relu_(torch.bmm(pairs, self.weight))
