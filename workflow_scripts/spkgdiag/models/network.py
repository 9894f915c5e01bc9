"""The whole network: a projection, message-passing layers and the classifier."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Generator, Tensor, nn

from spkgdiag.models.recipes import Recipe
from spkgdiag.models.stacked import StackedBatchNorm, uniform_weights

Dropout = Callable[[Tensor], Tensor]
LayerType = Callable[[Sequence[Generator], int], nn.Module]


class Batch(NamedTuple):
    features: Tensor
    """[seeds, rows, features]. The last feature is a constant that carries the bias."""
    centres: int
    """The centre patients are the first rows of every layer's output."""
    structure: tuple[Tensor, ...] = ()
    """What a layer takes after its input, such as an edge index."""


def no_dropout(x: Tensor) -> Tensor:
    return x


class Network(nn.Module):
    """z = ReLU(Dropout(BatchNorm(h W1))) W2, where h is a layer's normalised output."""

    def __init__(
        self,
        generators: Sequence[Generator],
        features: int,
        classes: int,
        recipe: Recipe,
        layer_type: LayerType,
    ) -> None:
        super().__init__()
        seeds, width, depth = len(generators), recipe.width, range(recipe.layers)
        self.projection = uniform_weights(generators, features, features + 1, width)
        self.layers = nn.ModuleList(layer_type(generators, width) for _ in depth)
        self.norms = nn.ModuleList(StackedBatchNorm(seeds, width) for _ in depth)
        self.hidden = uniform_weights(generators, width, width, width)
        self.hidden_norm = StackedBatchNorm(seeds, width)
        self.output = uniform_weights(generators, width, width, classes)
        self.output_bias = uniform_weights(generators, width, 1, classes)

    def layer_outputs(self, batch: Batch, dropout: Dropout = no_dropout) -> list[Tensor]:
        """The centre patients' vectors after each layer, each [seeds, centres, width]."""
        x, outputs = torch.bmm(batch.features, self.projection), []
        for layer, norm in zip(self.layers, self.norms, strict=True):
            x = dropout(norm(layer(x, *batch.structure), batch.centres))
            outputs.append(x if x.shape[1] == batch.centres else x[:, : batch.centres])
        return outputs

    def forward(self, batch: Batch, dropout: Dropout = no_dropout, layer: int = -1) -> Tensor:
        """Logits [seeds, centres, classes] from one layer's output, by default the last."""
        patients = self.layer_outputs(batch, dropout)[layer]
        hidden = dropout(self.hidden_norm(torch.bmm(patients, self.hidden))).relu()
        return torch.baddbmm(self.output_bias, hidden, self.output)
