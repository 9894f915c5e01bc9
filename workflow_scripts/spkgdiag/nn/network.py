"""The whole network: a projection, message-passing layers and the classifier."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Generator, Tensor, nn

from spkgdiag.features.settings import MOST_TOKEN_VECTORS
from spkgdiag.graph.patient_graph import PatientGraph
from spkgdiag.nn.bags import Bags
from spkgdiag.nn.recipes import Recipe
from spkgdiag.nn.stacked import StackedBatchNorm, uniform_weights

Dropout = Callable[[Tensor], Tensor]
LayerType = Callable[[Sequence[Generator], int], nn.Module]
BIAS_PACE = 5
"""Some diseases are far more often a side diagnosis than others, so this bias must learn faster."""


class Batch(NamedTuple):
    features: Tensor
    """[networks or 1, rows, features]. The last feature is a constant that carries the bias."""
    centres: int
    """The centre patients are the first rows of every layer's output."""
    structure: tuple[object, ...] = ()
    """What a layer takes after its input, such as an edge index."""
    stride: int = 1
    """From one centre's row of `features` to the next."""
    tokens: Bags | None = None

    def with_dropout(self, dropout: Dropout) -> "Batch":
        """Some of the inputs hidden, as if the patient had not mentioned them."""
        bags = self.tokens
        bags = bags and replace(bags, weights=dropout(bags.weights[None, None]).flatten())
        return self._replace(features=dropout(self.features), tokens=bags)


def no_dropout(x: Tensor) -> Tensor:
    return x


class Network(nn.Module):
    """z = ReLU(Dropout(BatchNorm(h W1))) W2, where h is a layer's normalised output.

    Where the graph has tokens, each adds a vector to its patient's x_i, and a vote to z.

    Where visits have several diagnoses, z has a column for each of `diseases` and one for how many
    there are. Their sum, with a bias, is the logit of that disease being among them.
    """

    def __init__(
        self,
        generators: Sequence[Generator],
        graph: PatientGraph,
        classes: int,
        recipe: Recipe,
        layer_type: LayerType,
        diseases: int = 0,
    ) -> None:
        super().__init__()
        self.classes, self.diseases = classes, diseases
        columns = diseases + 1 if diseases else classes
        seeds, width, depth = len(generators), recipe.width, range(recipe.layers)
        self.vote_pace = recipe.vote_pace
        features = graph.centres.vectors.shape[1]
        tokens = 0 if graph.tokens is None else graph.tokens.shape[1]
        fan_in = max(1, features + min(tokens, MOST_TOKEN_VECTORS))
        self.projection = uniform_weights(generators, fan_in, features + 1, width)
        self.layers = nn.ModuleList(layer_type(generators, width) for _ in depth)
        self.norms = nn.ModuleList(StackedBatchNorm(seeds, width) for _ in depth)
        self.hidden = uniform_weights(generators, width, width, width)
        self.hidden_norm = StackedBatchNorm(seeds, width)
        self.output = uniform_weights(generators, width, width, columns)
        self.output_bias = uniform_weights(generators, width, 1, columns)
        if diseases:
            self.among_bias = nn.Parameter(torch.zeros(seeds, 1, diseases))
        if tokens:
            vectors = uniform_weights(generators, fan_in, min(tokens, MOST_TOKEN_VECTORS), width)
            self.token_vectors = nn.Parameter(vectors.detach().transpose(0, 1).contiguous())
            self.token_votes = nn.Parameter(torch.zeros(tokens, seeds, columns))

    def layer_outputs(self, batch: Batch, dropout: Dropout = no_dropout) -> list[Tensor]:
        """The centre patients' vectors after each layer, each [seeds, centres, width]."""
        features = batch.features.expand(len(self.projection), -1, -1)
        x, outputs = torch.bmm(features, self.projection), []
        if bags := batch.tokens:
            if len(self.token_vectors) < len(self.token_votes):
                bags = bags.first(len(self.token_vectors))
            centres = slice(0, batch.centres * batch.stride, batch.stride)
            x[:, centres] += bags.sum(self.token_vectors)
        for layer, norm in zip(self.layers, self.norms, strict=True):
            x = dropout(norm(layer(x, *batch.structure), batch.centres))
            outputs.append(x if x.shape[1] == batch.centres else x[:, : batch.centres])
        return outputs

    def forward(self, batch: Batch, dropout: Dropout = no_dropout, layer: int = -1) -> Tensor:
        """z [seeds, centres, columns] from one layer's output, by default the last."""
        return self.classify(self.layer_outputs(batch, dropout)[layer], batch, dropout)

    def classify(self, patients: Tensor, batch: Batch, dropout: Dropout = no_dropout) -> Tensor:
        hidden = dropout(self.hidden_norm(torch.bmm(patients, self.hidden))).relu()
        logits = torch.baddbmm(self.output_bias, hidden, self.output)
        if not batch.tokens:
            return logits
        return logits.add(batch.tokens.sum(self.token_votes), alpha=self.vote_pace)

    def main_logits(self, z: Tensor) -> Tensor:
        return z[..., : self.classes] if self.diseases else z

    def among_logits(self, z: Tensor) -> Tensor:
        bias = BIAS_PACE * self.among_bias - math.log(self.diseases)
        return z[..., :-1] + (z[..., -1:] + bias)
