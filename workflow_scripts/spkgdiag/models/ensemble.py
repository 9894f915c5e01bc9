"""The trained networks of every seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Generator

from spkgdiag.common.arrays import Floats, Integers, Mask
from spkgdiag.models.blend import blend, fit_blend
from spkgdiag.models.inputs import GatheredInputs, Inputs
from spkgdiag.models.network import Network
from spkgdiag.models.patient_graph import PatientGraph
from spkgdiag.models.recipes import Recipe
from spkgdiag.models.seeds import map_stacks
from spkgdiag.models.training import UNLABELLED, fit

PREDICTION_BATCH = 256
SEEDS_PER_CORE = 3  # Beyond this a step is more arithmetic than overhead.

Weights = dict[str, Floats]


@dataclass(frozen=True)
class Ensemble:
    recipe: Recipe
    stacks: list[Weights]
    """Each holds a network for each of a few seeds or, with folds, for each fold of one seed."""
    inputs_type: type[Inputs] | None = None
    """Another way to pass messages than the paper's."""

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
    ) -> "Ensemble":
        """`labels` are the training records'."""
        form = inputs_type or _mpnn_inputs(recipe)
        stack_size, workers = (SEEDS_PER_CORE, workers) if device == "cpu" else (len(seeds), 1)
        if form is not GatheredInputs or graph.tokens is not None or recipe.folds > 1:
            stack_size = 1  # Each seed's batch has its own number of nodes or tokens.
        train = partial(_train_stack, form, graph, labels, recipe, device)
        return cls(recipe, map_stacks(train, seeds, stack_size, workers), inputs_type)

    def predict(self, graph: PatientGraph, device: str) -> tuple[Floats, Floats]:
        """For the records outside training: probabilities [seeds, records, classes], and the
        first network's patient vectors [records, width]."""
        inputs = (self.inputs_type or _mpnn_inputs(self.recipe))(graph, device)
        outputs = [self._predict_stack(dict(weights), inputs) for weights in self.stacks]
        return np.concatenate([np.exp(logs, dtype=np.float32) for logs, _ in outputs]), outputs[0][
            1
        ]

    def _predict_stack(self, weights: Weights, inputs: Inputs) -> tuple[Floats, Floats]:
        graph, blending = inputs.graph, weights.pop("blend", None)
        stacked, _, classes = weights["output"].shape
        network = Network([Generator()] * stacked, graph, classes, self.recipe, inputs.layer_type)
        network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        logs, vectors = _apply(network.to(inputs.device), inputs, ~graph.training)
        if blending is not None:
            logs = blend(_opinions(logs.mean(axis=0), graph, ~graph.training), blending)[None]
        return logs, vectors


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
    seeds: list[int],
) -> Weights:
    inputs, generators = form(graph, device), [Generator(device).manual_seed(s) for s in seeds]
    taught, folds = labels[None], graph.folds
    if folds is not None:
        taught = np.where(folds == np.arange(recipe.folds)[:, None], UNLABELLED, labels)
    network = Network(
        generators * recipe.folds, graph, int(labels.max()) + 1, recipe, inputs.layer_type
    )
    examples = torch.tensor(np.vstack([np.flatnonzero(graph.training), taught]), device=device)
    fit(network.to(device), inputs, examples, recipe, generators)
    weights = {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}
    if folds is not None:
        held_out = _apply(network, inputs, graph.training)[0][folds, np.arange(len(labels))]
        weights["blend"] = fit_blend(_opinions(held_out, graph, graph.training), labels)
    return weights


@torch.no_grad()
def _apply(network: Network, inputs: Inputs, records: Mask) -> tuple[Floats, Floats]:
    """Log-probabilities [networks, records, classes], and the first network's patient vectors."""
    network.eval()
    logs, vectors = [], []
    for centres in torch.tensor(np.flatnonzero(records), device=inputs.device).split(
        PREDICTION_BATCH
    ):
        patients = network.layer_outputs(batch := inputs.batch(centres[None]))[-1]
        logs.append(network.classify(patients, batch).log_softmax(dim=2))
        vectors.append(patients[0].clone())
    return torch.cat(logs, dim=1).cpu().numpy(), torch.cat(vectors).cpu().numpy()


def _opinions(networks: Floats, graph: PatientGraph, records: Mask) -> Floats:
    if graph.opinions is None:
        return networks[None]
    return np.concatenate([networks[None], graph.opinions[:, records]])
