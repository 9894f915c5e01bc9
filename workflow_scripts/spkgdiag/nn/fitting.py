"""Training and applying stacks of networks. Their weights go in and out as plain arrays."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Generator, Tensor

from spkgdiag.common.arrays import UNLABELLED, Floats, Integers
from spkgdiag.graph.patient_graph import PatientGraph
from spkgdiag.nn.checkpoints import Checkpoints
from spkgdiag.nn.ensemble import Outputs
from spkgdiag.nn.inputs import GatheredInputs, Inputs
from spkgdiag.nn.layer import Layer
from spkgdiag.nn.network import Batch, Network
from spkgdiag.nn.recipes import Recipe
from spkgdiag.nn.stacked import NO_DRAWS
from spkgdiag.nn.trainer import Trainer
from spkgdiag.nn.workers import map_on_one_thread_each

PREDICTION_BATCH = 512
SEEDS_PER_CORE = 3  # Beyond this a step is more arithmetic than overhead.

Weights = dict[str, Floats]


def inputs_for(graph: PatientGraph, recipe: Recipe, layer: Layer | None, device: str) -> Inputs:
    if recipe.layers == 1 and not layer:
        return GatheredInputs(graph, device)
    from spkgdiag.nn.stars import StarInputs  # PyG takes seconds to import.
    from spkgdiag.nn.subgraph_inputs import SubgraphInputs

    are_stars = recipe.layers == 1 and layer and layer.incoming_only
    return (StarInputs if are_stars else SubgraphInputs)(graph, device, layer)


def train_stacks(
    inputs: Inputs,
    labels: Integers,
    recipe: Recipe,
    seeds: Sequence[int],
    workers: int,
    checkpoints: Checkpoints | None,
    diagnoses: Integers | None = None,
) -> list[Weights]:
    """Which seeds share a stack doesn't depend on `workers`, as it changes the order of sums."""
    size, workers = (SEEDS_PER_CORE, workers) if inputs.device == "cpu" else (len(seeds), 1)
    if (
        not isinstance(inputs, GatheredInputs)
        or inputs.graph.tokens is not None
        or recipe.folds > 1
    ):
        size = 1  # Each seed's batch has its own number of nodes or tokens.
    stacks = [each.tolist() for each in np.array_split(seeds, math.ceil(len(seeds) / size))]
    train = partial(_train_stack, inputs, labels, diagnoses, recipe, checkpoints)
    return map_on_one_thread_each(train, stacks, workers)


def restore(weights: Weights, inputs: Inputs, recipe: Recipe, classes: int) -> Network:
    stacked, _, columns = weights["output"].shape
    diseases = (columns - 1) * ("among_bias" in weights)
    network = Network(
        [NO_DRAWS] * stacked, inputs.graph, classes, recipe, inputs.layer_type, diseases
    )
    network.load_state_dict({k: torch.tensor(a) for k, a in weights.items()})
    return network.to(inputs.device).eval()


def side_by_side(stacks: Sequence[Weights]) -> Weights:
    """As one stack. Only the layout of the paper's layer is known."""
    return {
        name: np.concatenate([each[name] for each in stacks], axis=int(name.startswith("token_")))
        if first.ndim
        else first
        for name, first in stacks[0].items()
    }


def _train_stack(
    inputs: Inputs,
    labels: Integers,
    diagnoses: Integers | None,
    recipe: Recipe,
    checkpoints: Checkpoints | None,
    seeds: list[int],
) -> Weights:
    graph, device, taught = inputs.graph, inputs.device, labels[None]
    generators, classes = [Generator(device).manual_seed(s) for s in seeds], int(labels.max()) + 1
    if graph.folds is not None:
        taught = np.where(graph.folds == np.arange(recipe.folds)[:, None], UNLABELLED, labels)
    examples = torch.tensor(np.vstack([np.arange(len(labels)), taught]), device=device)
    among = None if diagnoses is None else torch.tensor(diagnoses, device=device)
    diseases = 0 if diagnoses is None else int(diagnoses.max()) + 1
    with torch.random.fork_rng(devices=[]):  # PyG's layers draw from the global generator.
        torch.default_generator.manual_seed(seeds[0])
        network = Network(
            generators * recipe.folds, graph, classes, recipe, inputs.layer_type, diseases
        )
        Trainer(network.to(device), recipe, generators).fit(inputs, examples, checkpoints, among)
    return {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}


@torch.inference_mode()
def apply(networks: Sequence[Network], inputs: Inputs, folded: int) -> Outputs:
    """A seed's `folded` networks are averaged, unless a centre has a fold of its own."""
    folds, logs, vectors = inputs.graph.folds, [], []
    centres = torch.arange(inputs.graph.members.shape[0], device=inputs.device)
    steps = centres[None].split(PREDICTION_BATCH, dim=1)
    for step, batch in zip(steps, inputs.batches(steps), strict=True):
        patients, each = zip(*(_forward(network, batch) for network in networks), strict=True)
        by_fold = torch.cat(each).unflatten(0, (-1, folded))
        if folds is None:
            logs.append(by_fold.mean(dim=1))
        else:
            own = torch.from_numpy(folds).to(step.device)[step[0]]
            logs.append(by_fold[:, own, step[0] - step[0, 0]])
        vectors.append(patients[0][0].clone())
    joined = torch.cat(logs, dim=1).cpu().numpy()
    main, among = np.split(joined[..., 1:], [networks[0].classes], axis=2)
    return Outputs(main, torch.cat(vectors).cpu().numpy(), among, joined[..., 0])


def _forward(network: Network, batch: Batch) -> tuple[Tensor, Tensor]:
    """The patients' vectors, and side by side their confidence, log-probabilities and any logits
    of being among the diagnoses."""
    patients = network.layer_outputs(batch)[-1]
    z = network.classify(patients, batch)
    logs = network.main_logits(z).log_softmax(dim=2)
    among = [network.among_logits(z)] if network.diseases else []
    return patients, torch.cat([logs.amax(dim=2, keepdim=True), logs, *among], dim=2)
