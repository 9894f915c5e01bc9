"""The trained networks of every seed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import torch
from torch import Generator

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.models.blend import blend, fit_blend
from spkgdiag.models.checkpoints import Checkpoints
from spkgdiag.models.inputs import GatheredInputs, Inputs
from spkgdiag.models.network import Batch, Network
from spkgdiag.models.patient_graph import PatientGraph
from spkgdiag.models.recipes import Recipe
from spkgdiag.models.seeds import map_stacks
from spkgdiag.models.training import UNLABELLED, Trainer

PREDICTION_BATCH = 512
SEEDS_PER_CORE = 3  # Beyond this a step is more arithmetic than overhead.

Weights = dict[str, Floats]


@dataclass(frozen=True)
class Ensemble:
    recipe: Recipe
    stacks: list[Weights]
    """Each holds a network for each of a few seeds or, with folds, for each fold of one seed."""
    inputs_type: type[Inputs] | None = None
    """Another way to pass messages than the paper's."""
    _networks: dict[str, list[Network]] = field(default_factory=dict, init=False, compare=False)
    """By device, once they have been needed there."""

    @classmethod
    def train(
        cls,
        graph: PatientGraph,
        labels: Integers,
        recipe: Recipe,
        seeds: Sequence[int],
        device: str,
        workers: int = 1,
        inputs_type: type[Inputs] | None = None,
        checkpoints: Checkpoints | None = None,
    ) -> "Ensemble":
        """`labels` are the centres'."""
        form = inputs_type or _mpnn_inputs(recipe)
        stack_size, workers = (SEEDS_PER_CORE, workers) if device == "cpu" else (len(seeds), 1)
        if form is not GatheredInputs or graph.tokens is not None or recipe.folds > 1:
            stack_size = 1  # Each seed's batch has its own number of nodes or tokens.
        train = partial(_train_stack, form, graph, labels, recipe, device, checkpoints)
        return cls(recipe, map_stacks(train, seeds, stack_size, workers), inputs_type)

    def predict(self, graph: PatientGraph, device: str) -> tuple[Floats, Floats]:
        """Log-probabilities [seeds, centres, classes], and the first network's patient vectors
        [centres, width]."""
        inputs = (self.inputs_type or _mpnn_inputs(self.recipe))(graph, device)
        if device not in self._networks:
            self._networks[device] = [self._network(stack, inputs) for stack in self.stacks]
        logs, vectors = _apply(self._networks[device], inputs, self.recipe.folds > 1)
        if self.recipe.folds > 1:
            seeds = zip(logs, self.stacks, strict=True)
            logs = np.stack([blend(_opinions(own, graph.opinions), s["blend"]) for own, s in seeds])
        return logs, vectors

    @property
    def heeds_networks(self) -> bool:
        """False where every seed's blend has found them to add nothing to naive Bayes."""
        return not self.recipe.naive_bayes or any(stack["blend"][0] for stack in self.stacks)

    def blend_without_networks(self, opinions: Floats) -> Floats:
        """What `predict` gives, where they are not heeded."""
        return np.stack([blend(opinions, stack["blend"][1:]) for stack in self.stacks])

    def _network(self, weights: Weights, inputs: Inputs) -> Network:
        stacked, _, classes = weights["output"].shape
        network = Network(
            [Generator()] * stacked, inputs.graph, classes, self.recipe, inputs.layer_type
        )
        network.load_state_dict({k: torch.tensor(a) for k, a in weights.items() if k != "blend"})
        return network.to(inputs.device).eval()


def _mpnn_inputs(recipe: Recipe) -> type[Inputs]:
    if recipe.layers == 1:
        return GatheredInputs
    from spkgdiag.models.subgraph_inputs import SubgraphInputs  # PyG takes seconds to import.

    return SubgraphInputs


def _train_stack(
    form: type[Inputs],
    graph: PatientGraph,
    labels: Integers,
    recipe: Recipe,
    device: str,
    checkpoints: Checkpoints | None,
    seeds: list[int],
) -> Weights:
    inputs, generators = form(graph, device), [Generator(device).manual_seed(s) for s in seeds]
    taught = labels[None]
    if graph.folds is not None:
        taught = np.where(graph.folds == np.arange(recipe.folds)[:, None], UNLABELLED, labels)
    network = Network(
        generators * recipe.folds, graph, int(labels.max()) + 1, recipe, inputs.layer_type
    )
    examples = torch.tensor(np.vstack([np.arange(len(labels)), taught]), device=device)
    Trainer(network.to(device), recipe, generators).fit(inputs, examples, checkpoints)
    weights = {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}
    if graph.folds is not None:
        (held_out,), _ = _apply([network.eval()], inputs, folded=True)
        weights["blend"] = fit_blend(_opinions(held_out, graph.opinions), labels)
    return weights


@torch.inference_mode()
def _apply(networks: Sequence[Network], inputs: Inputs, folded: bool) -> tuple[Floats, Floats]:
    """Log-probabilities [seeds, centres, classes], and the first network's patient vectors.

    Where a stack is `folded` its networks are averaged, unless a centre has a fold of its own.
    """
    folds, logs, vectors = inputs.graph.folds, [], []
    centres = torch.arange(inputs.graph.members.shape[0], device=inputs.device)
    steps = centres[None].split(PREDICTION_BATCH, dim=1)
    for step, batch in zip(steps, inputs.batches(steps), strict=True):
        patients, each = zip(*(_forward(network, batch) for network in networks), strict=True)
        if folds is not None:
            own = torch.from_numpy(folds).to(step.device)[step], step - step[0, 0]
            each = tuple(stack[own] for stack in each)
        elif folded:
            each = tuple(stack.mean(dim=0, keepdim=True) for stack in each)
        logs.append(torch.cat(each))
        vectors.append(patients[0][0].clone())
    return torch.cat(logs, dim=1).cpu().numpy(), torch.cat(vectors).cpu().numpy()


def _forward(network: Network, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
    patients = network.layer_outputs(batch)[-1]
    return patients, network.classify(patients, batch).log_softmax(dim=2)


def _opinions(networks: Floats, others: Floats | None) -> Floats:
    return networks[None] if others is None else np.concatenate([networks[None], others])
