"""One network's training loop."""

import math
from collections.abc import Iterator, Sequence

import torch
from torch import Generator, Tensor
from torch.nn import functional

from spkgdiag.common.progress import progress
from spkgdiag.models.inputs import Inputs
from spkgdiag.models.network import Network, no_dropout
from spkgdiag.models.optimisers import OPTIMISERS, cosine_annealing
from spkgdiag.models.recipes import Recipe
from spkgdiag.models.stacked import StackedDropout

UNLABELLED = -100
"""Cross-entropy skips this label."""


def fit(
    network: Network,
    inputs: Inputs,
    examples: Tensor,
    recipe: Recipe,
    generators: Sequence[Generator],
) -> None:
    """`examples` has a row of record numbers, then a row of labels for each fold's network."""
    optimiser = OPTIMISERS[recipe.optimiser](network.parameters())
    dropout = (
        StackedDropout([*generators] * recipe.folds, recipe.dropout)
        if recipe.dropout
        else no_dropout
    )
    input_dropout = StackedDropout(generators, recipe.input_dropout)
    size = max(recipe.batch_size, math.ceil(examples.shape[1] / (recipe.max_batches or math.inf)))
    unit = f"epochs of seeds {[each.initial_seed() for each in generators]}"
    network.train()
    for epoch in progress(range(recipe.epochs), recipe.epochs, unit):
        rate = cosine_annealing(recipe.learning_rate, epoch, recipe.epochs)
        for centres, *targets in shuffled_batches(examples, size, generators):
            batch = inputs.batch(centres)
            if recipe.input_dropout:
                batch = batch.with_dropout(input_dropout)
            optimiser.descend(loss(network(batch, dropout), torch.cat(targets)), rate)


def loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The sum of the networks' mean cross-entropies, so that each gets its own gradient."""
    total = functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="sum")
    return total / labels.shape[1]


def shuffled_batches(
    examples: Tensor, size: int, generators: Sequence[Generator]
) -> Iterator[tuple[Tensor, ...]]:
    """An epoch of `examples` [fields, count] in each seed's own order: [seeds, size] a field."""
    fields, count = examples.shape
    orders = [torch.randperm(count, generator=each, device=each.device) for each in generators]
    shuffled, whole = examples[:, torch.stack(orders)], count - count % size
    steps = shuffled[..., :whole].view(fields, len(orders), whole // size, size).transpose(1, 2)
    yield from zip(*steps.contiguous(), strict=True)
    if count - whole > 1:  # Batch norm can't use a last batch of one.
        yield tuple(shuffled[..., whole:])
