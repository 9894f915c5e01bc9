"""One network's training loop."""

import logging
from collections.abc import Iterator, Sequence

import torch
from torch import Generator, Tensor
from torch.nn import functional

from spkgdiag.common.arrays import UNLABELLED
from spkgdiag.common.progress import progress
from spkgdiag.nn.checkpoints import Checkpoints
from spkgdiag.nn.inputs import Inputs
from spkgdiag.nn.network import Batch, Network, no_dropout
from spkgdiag.nn.optimisers import OPTIMISERS, cosine_annealing
from spkgdiag.nn.recipes import Recipe
from spkgdiag.nn.stacked import StackedDropout

logger = logging.getLogger(__name__)


class Trainer:
    """A network, and all else that changes as it trains."""

    def __init__(self, network: Network, recipe: Recipe, generators: Sequence[Generator]) -> None:
        self.network, self.recipe, self.generators = network, recipe, generators
        self._optimiser = OPTIMISERS[recipe.optimiser](network.parameters())
        self._dropout = StackedDropout([*generators] * recipe.folds, recipe.dropout)
        self._input_dropout = StackedDropout(generators, recipe.input_dropout)
        self._epochs_done = 0

    def fit(
        self,
        inputs: Inputs,
        examples: Tensor,
        checkpoints: Checkpoints | None = None,
        diagnoses: Tensor | None = None,
    ) -> None:
        """`examples` has a row of centres' numbers, then one of labels for each fold. `diagnoses`
        has a row of all of each centre's, filled up with repeats."""
        recipe, seeds = self.recipe, [each.initial_seed() for each in self.generators]
        if checkpoints and (state := checkpoints.load(seeds)):
            self._restore({name: torch.from_numpy(array) for name, array in state.items()})
            logger.info("seeds %s resume after epoch %d", seeds, self._epochs_done)
        size = recipe.batch_size_for(examples.shape[1])
        epochs = range(self._epochs_done, recipe.epochs)
        self.network.train()
        for epoch in progress(epochs, len(epochs), f"epochs of seeds {seeds}"):
            rate = cosine_annealing(recipe.learning_rate, epoch, recipe.epochs)
            steps = list(shuffled_batches(examples, size, self.generators))
            batches = inputs.batches([centres for centres, *_ in steps])
            for batch, (centres, *targets) in zip(batches, steps, strict=True):
                among = None if diagnoses is None else diagnoses[centres]
                self.step(batch, torch.cat(targets), rate, among)
            self._epochs_done = epoch + 1
            if checkpoints and checkpoints.is_due(finished=self._epochs_done == recipe.epochs):
                checkpoints.save(seeds, {k: t.cpu().numpy() for k, t in self._state().items()})

    def step(self, batch: Batch, labels: Tensor, rate: float, among: Tensor | None = None) -> None:
        if self.recipe.input_dropout:
            batch = batch.with_dropout(self._input_dropout)
        z = self.network(batch, self._dropout if self.recipe.dropout else no_dropout)
        total = loss(self.network.main_logits(z), labels)
        if among is not None:
            total = total + among_loss(self.network.among_logits(z), among, labels != UNLABELLED)
        self._optimiser.descend(total, rate)

    def _learnt(self) -> list[Tensor]:
        return [*self.network.state_dict().values(), *self._optimiser.state]

    def _state(self) -> dict[str, Tensor]:
        return {
            "epochs": torch.tensor(self._epochs_done),
            "masks": self._dropout.reserve,
            "input_masks": self._input_dropout.reserve,
            "generators": torch.stack([each.get_state() for each in self.generators]),
            **{str(number): tensor for number, tensor in enumerate(self._learnt())},
        }

    def _restore(self, state: dict[str, Tensor]) -> None:
        device = self.generators[0].device
        self._epochs_done = int(state["epochs"])
        self._dropout.reserve = state["masks"].to(device)
        self._input_dropout.reserve = state["input_masks"].to(device)
        for generator, saved in zip(self.generators, state["generators"], strict=True):
            generator.set_state(saved.clone())
        for number, tensor in enumerate(self._learnt()):
            tensor.copy_(state[str(number)])


def loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The sum of the networks' mean cross-entropies, so that each gets its own gradient."""
    total = functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="sum")
    return total / labels.shape[1]


def among_loss(logits: Tensor, diagnoses: Tensor, taught: Tensor) -> Tensor:
    """Likewise, of a yes or no for each disease."""
    truth = logits.new_zeros(*diagnoses.shape[:2], logits.shape[2]).scatter_(2, diagnoses, 1)
    given = logits, truth.expand_as(logits), taught[..., None].to(logits.dtype)
    return functional.binary_cross_entropy_with_logits(*given, reduction="sum") / taught.shape[1]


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
