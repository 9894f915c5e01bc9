"""Training the network, and predicting with it."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import torch
from torch import Generator, Tensor
from torch.nn import functional

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.common.progress import progress
from spkgdiag.models.inputs import GatheredInputs, Inputs, PatientGraph, SubgraphInputs
from spkgdiag.models.network import Network, no_dropout
from spkgdiag.models.optimisers import Adagrad, cosine_annealing
from spkgdiag.models.recipes import Recipe
from spkgdiag.models.seeds import map_stacks
from spkgdiag.models.stacked import StackedDropout

PREDICTION_BATCH = 256
SEEDS_PER_CORE = 3  # Beyond this a step is more arithmetic than overhead.


def train_and_predict(
    graph: PatientGraph,
    labels: Integers,
    recipe: Recipe,
    seeds: Sequence[int],
    device: str,
    workers: int = 1,
) -> Floats:
    """Probabilities [seeds, other records, classes], learnt from the training records' `labels`."""
    stack_size = SEEDS_PER_CORE
    if device != "cpu":
        stack_size, workers = len(seeds), 1
    if recipe.layers > 1:  # Each seed's batch has its own number of nodes.
        stack_size = 1
    train = partial(_train_stack, graph, labels, recipe, device)
    return np.concatenate(map_stacks(train, seeds, stack_size, workers))


def _train_stack(
    graph: PatientGraph, labels: Integers, recipe: Recipe, device: str, seeds: list[int]
) -> Floats:
    inputs = (GatheredInputs if recipe.layers == 1 else SubgraphInputs)(graph, device)
    training, others, targets = (
        torch.from_numpy(array).to(device, torch.int64)
        for array in (np.flatnonzero(graph.training), np.flatnonzero(~graph.training), labels)
    )
    shape = graph.symptom_vectors.shape[1], int(labels.max()) + 1
    generators = [Generator(device).manual_seed(seed) for seed in seeds]
    network = Network(generators, *shape, recipe, inputs.layer_type).to(device)
    fit(network, inputs, training, targets, recipe, generators)
    return predict(network, inputs, others).cpu().numpy()


def fit(
    network: Network,
    inputs: Inputs,
    records: Tensor,
    labels: Tensor,
    recipe: Recipe,
    generators: Sequence[Generator],
) -> None:
    optimiser = Adagrad(network.parameters())
    dropout = StackedDropout(generators, recipe.dropout) if recipe.dropout else no_dropout
    network.train()
    examples = torch.stack([records, labels])
    unit = f"epochs of seeds {[each.initial_seed() for each in generators]}"
    for epoch in progress(range(recipe.epochs), recipe.epochs, unit):
        rate = cosine_annealing(recipe.learning_rate, epoch, recipe.epochs)
        for centres, targets in shuffled_batches(examples, recipe.batch_size, generators):
            optimiser.descend(loss(network(inputs.batch(centres), dropout), targets), rate)


def loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The sum of the seeds' mean cross-entropies, so that each gets its own gradient."""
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


@torch.no_grad()
def predict(network: Network, inputs: Inputs, records: Tensor) -> Tensor:
    network.eval()
    batches = records.expand(len(network.projection), -1).split(PREDICTION_BATCH, dim=1)
    return torch.cat([network(inputs.batch(batch)).softmax(dim=2) for batch in batches], dim=1)
