"""A trained network for each seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Generator

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.models.inputs import GatheredInputs, Inputs
from spkgdiag.models.network import Network
from spkgdiag.models.patient_graph import PatientGraph
from spkgdiag.models.recipes import Recipe
from spkgdiag.models.seeds import map_stacks
from spkgdiag.models.training import fit

PREDICTION_BATCH = 256
SEEDS_PER_CORE = 3  # Beyond this a step is more arithmetic than overhead.

Weights = dict[str, Floats]


@dataclass(frozen=True)
class Ensemble:
    recipe: Recipe
    stacks: list[Weights]
    """Each holds the networks of one or more seeds, in the seeds' order."""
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
        if form is not GatheredInputs or graph.tokens is not None:
            stack_size = 1  # Each seed's batch has its own number of nodes or tokens.
        train = partial(_train_stack, form, graph, labels, recipe, device)
        return cls(recipe, map_stacks(train, seeds, stack_size, workers), inputs_type)

    @torch.no_grad()
    def predict(self, graph: PatientGraph, device: str) -> tuple[Floats, Floats]:
        """For the records outside training: probabilities [seeds, records, classes], and the
        first seed's patient vectors [records, width]."""
        inputs = (self.inputs_type or _mpnn_inputs(self.recipe))(graph, device)
        records = torch.from_numpy(np.flatnonzero(~graph.training)).to(device)
        probabilities: list[torch.Tensor] = []
        vectors = []
        for weights in self.stacks:
            seeds, _, classes = weights["output"].shape
            network = Network([Generator()] * seeds, graph, classes, self.recipe, inputs.layer_type)
            network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
            network.to(device).eval()
            logits = []
            for batch in map(
                inputs.batch, records.expand(seeds, -1).split(PREDICTION_BATCH, dim=1)
            ):
                patients = network.layer_outputs(batch)[-1]
                logits.append(network.classify(patients, batch))
                if not probabilities:
                    vectors.append(patients[0])
            probabilities.append(torch.cat(logits, dim=1).softmax(dim=2))
        return torch.cat(probabilities).cpu().numpy(), torch.cat(vectors).cpu().numpy()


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
    network = Network(generators, graph, int(labels.max()) + 1, recipe, inputs.layer_type)
    records, targets = (
        torch.tensor(array, dtype=torch.int64, device=device)
        for array in (np.flatnonzero(graph.training), labels)
    )
    fit(network.to(device), inputs, records, targets, recipe, generators)
    return {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}
