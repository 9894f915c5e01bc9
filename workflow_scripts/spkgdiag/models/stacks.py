"""Training and applying stacks of networks. Their weights go in and out as plain arrays."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Generator, Tensor

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.models.blend import fit_blend, with_others
from spkgdiag.models.checkpoints import Checkpoints
from spkgdiag.models.inputs import GatheredInputs, Inputs
from spkgdiag.models.network import Batch, Network
from spkgdiag.models.patient_graph import PatientGraph
from spkgdiag.models.recipes import Recipe
from spkgdiag.models.seeds import map_stacks
from spkgdiag.models.stacked import NO_DRAWS
from spkgdiag.models.training import UNLABELLED, Trainer

PREDICTION_BATCH = 512
SEEDS_PER_CORE = 3  # Beyond this a step is more arithmetic than overhead.

Weights = dict[str, Floats]


def train_stacks(
    form: type[Inputs],
    graph: PatientGraph,
    labels: Integers,
    recipe: Recipe,
    seeds: Sequence[int],
    device: str,
    workers: int,
    checkpoints: Checkpoints | None,
) -> list[Weights]:
    stack_size, workers = (SEEDS_PER_CORE, workers) if device == "cpu" else (len(seeds), 1)
    if form is not GatheredInputs or graph.tokens is not None or recipe.folds > 1:
        stack_size = 1  # Each seed's batch has its own number of nodes or tokens.
    train = partial(_train_stack, form, graph, labels, recipe, device, checkpoints)
    return map_stacks(train, seeds, stack_size, workers)


def restore(weights: Weights, inputs: Inputs, recipe: Recipe) -> Network:
    stacked, _, classes = weights["output"].shape
    network = Network([NO_DRAWS] * stacked, inputs.graph, classes, recipe, inputs.layer_type)
    network.load_state_dict({k: torch.tensor(a) for k, a in weights.items() if k != "blend"})
    return network.to(inputs.device).eval()


def mpnn_inputs(recipe: Recipe) -> type[Inputs]:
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
        (held_out,), _ = apply([network.eval()], inputs, folded=True)
        weights["blend"] = fit_blend(with_others(held_out, graph.opinions), labels)
    return weights


@torch.inference_mode()
def apply(networks: Sequence[Network], inputs: Inputs, folded: bool) -> tuple[Floats, Floats]:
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


def _forward(network: Network, batch: Batch) -> tuple[Tensor, Tensor]:
    patients = network.layer_outputs(batch)[-1]
    return patients, network.classify(patients, batch).log_softmax(dim=2)
