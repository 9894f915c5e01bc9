"""Training the network, and predicting with it."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Generator, Tensor
from torch.nn import functional

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.common.progress import progress
from spkgdiag.models.inputs import GatheredInputs, Inputs, PatientGraph, SubgraphInputs
from spkgdiag.models.network import Network, no_dropout
from spkgdiag.models.recipes import Recipe
from spkgdiag.models.stacked import StackedDropout

PREDICTION_BATCH = 256


def train_and_predict(
    graph: PatientGraph, labels: Integers, recipe: Recipe, seeds: Sequence[int], device: str
) -> Floats:
    """Probabilities [seeds, other records, classes], learnt from the training records' `labels`."""
    inputs = (GatheredInputs if recipe.layers == 1 else SubgraphInputs)(graph, device)
    training, others, targets = (
        torch.from_numpy(array).to(device)
        for array in (np.flatnonzero(graph.training), np.flatnonzero(~graph.training), labels)
    )
    shape = graph.symptom_vectors.shape[1], int(labels.max()) + 1
    probabilities = []
    for stack in [seeds] if inputs.stacks_seeds else [[seed] for seed in seeds]:
        generators = [Generator(device).manual_seed(seed) for seed in stack]
        network = Network(generators, *shape, recipe, inputs.layer_type).to(device)
        fit(network, inputs, training, targets.long(), recipe, generators)
        probabilities.append(predict(network, inputs, others))
    return torch.cat(probabilities).cpu().numpy()


def fit(
    network: Network,
    inputs: Inputs,
    records: Tensor,
    labels: Tensor,
    recipe: Recipe,
    generators: Sequence[Generator],
) -> None:
    optimiser = torch.optim.Adagrad(network.parameters(), recipe.learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, recipe.epochs)
    dropout = StackedDropout(generators, recipe.dropout) if recipe.dropout else no_dropout
    network.train()
    for _ in progress(range(recipe.epochs), recipe.epochs, "epochs"):
        for batch in shuffled_batches(len(records), recipe.batch_size, generators):
            optimiser.zero_grad()
            loss(network(inputs.batch(records[batch]), dropout), labels[batch]).backward()
            optimiser.step()
        schedule.step()


def loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The sum of the seeds' mean cross-entropies, so that each gets its own gradient."""
    total = functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="sum")
    return total / labels.shape[1]


def shuffled_batches(count: int, size: int, generators: Sequence[Generator]) -> list[Tensor]:
    """One epoch, in each seed's own order. Batch norm can't use a last batch of one."""
    orders = [torch.randperm(count, generator=each, device=each.device) for each in generators]
    return [batch for batch in torch.stack(orders).split(size, dim=1) if batch.shape[1] > 1]


@torch.no_grad()
def predict(network: Network, inputs: Inputs, records: Tensor) -> Tensor:
    network.eval()
    batches = records.expand(len(network.projection), -1).split(PREDICTION_BATCH, dim=1)
    return torch.cat([network(inputs.batch(batch)).softmax(dim=2) for batch in batches], dim=1)
