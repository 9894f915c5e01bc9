from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.testing import assert_close

from spkgdiag.nn.inputs import GatheredInputs
from spkgdiag.nn.network import Network
from spkgdiag.nn.optimisers import AdamW
from spkgdiag.nn.recipes import Recipe
from spkgdiag.nn.stacked import StackedDropout
from spkgdiag.nn.subgraph_inputs import SubgraphInputs
from spkgdiag.nn.trainer import Trainer, loss
from tests import oracle
from tests.cohorts import dxy_cohort, needs_mirror, random_cohort

RECIPE = Recipe(width=5, layers=1, dropout=0.0, learning_rate=0.05, batch_size=8, epochs=3)
CLASSES = 3
FORMS = [(GatheredInputs, 1, [0, 1, 2]), (SubgraphInputs, 1, [0]), (SubgraphInputs, 3, [0])]
# Message weights are stored in single precision.
TOLERANCE = {"atol": 1e-4, "rtol": 1e-4}


def generators(seeds):
    return [torch.Generator().manual_seed(seed) for seed in seeds]


def build(cohort, form, depth, seeds):
    inputs, recipe = form(cohort.graph(), "cpu"), replace(RECIPE, layers=depth)
    network = Network(generators(seeds), inputs.graph, CLASSES, recipe, inputs.layer_type).double()
    with torch.no_grad():  # Batch norm starts as the identity, which would hide mistakes.
        for parameter in network.parameters():
            parameter += 0.3 * torch.randn(parameter.shape, generator=generators([9])[0])
    return inputs, network


def one_seed(network, seed, part=lambda parameter: parameter.detach()):
    seeds = len(network.projection)
    return {
        name.replace(".combine", ""): (
            part(p).view(seeds, -1)[seed] if p.ndim == 1 else part(p)[seed]
        ).clone()
        for name, p in network.named_parameters()
    }


def literal_model(cohort, depth):
    x = oracle.patient_vectors(cohort.sets, cohort.vectors)
    nearest = oracle.neighbours(cohort.sets, x, cohort.training, 8)

    def forward(centres, parameters):
        subgraphs = [oracle.subgraph(nearest, i, 2) for i in centres.tolist()]
        return oracle.forward(cohort.sets, x, subgraphs, parameters, depth)

    return forward


def assert_equals_oracle(cohort, form, depth, seeds):
    inputs, network = build(cohort, form, depth, seeds)
    rng, literal = np.random.default_rng(0), literal_model(cohort, depth)
    centres = torch.tensor(np.stack([rng.permutation(len(cohort.sets))[:6] for _ in seeds]))
    labels, batch = centres % CLASSES, next(inputs.batches([centres]))
    logits, outputs = network(batch), network.layer_outputs(batch)
    loss(logits, labels).backward()
    for seed in range(len(seeds)):
        parameters = {name: p.requires_grad_() for name, p in one_seed(network, seed).items()}
        expected_outputs, expected_logits = literal(centres[seed], parameters)
        oracle.cross_entropy(expected_logits, labels[seed]).backward()
        assert_close([output[seed] for output in outputs], expected_outputs, **TOLERANCE)
        assert_close(logits[seed], expected_logits, **TOLERANCE)
        gradients = one_seed(network, seed, lambda parameter: parameter.grad)
        assert_close(gradients, {name: p.grad for name, p in parameters.items()}, **TOLERANCE)


@pytest.mark.parametrize(("form", "depth", "seeds"), FORMS)
@settings(max_examples=6)
@given(st.integers(0, 10**6))
def test_outputs_and_gradients_equal_the_equations(form, depth, seeds, cohort_seed):
    assert_equals_oracle(random_cohort(cohort_seed, patients=20), form, depth, seeds)


@needs_mirror
@pytest.mark.parametrize(("form", "depth", "seeds"), FORMS)
def test_dxy_equals_the_equations(form, depth, seeds):
    assert_equals_oracle(dxy_cohort(), form, depth, seeds)


def test_training_follows_adagrad_with_cosine_annealing():
    cohort, seeds = random_cohort(3, patients=30), [4, 5]
    inputs, network = build(cohort, GatheredInputs, 1, seeds)
    records, literal = torch.tensor(np.flatnonzero(cohort.training)), literal_model(cohort, 1)
    parameters = {name: p.requires_grad_() for name, p in one_seed(network, 1).items()}
    squares, order = dict.fromkeys(parameters, 0), generators(seeds)[1]
    for epoch in range(RECIPE.epochs):
        rate = RECIPE.learning_rate * (1 + np.cos(np.pi * epoch / RECIPE.epochs)) / 2
        for batch in torch.randperm(len(records), generator=order).split(RECIPE.batch_size):
            error = oracle.cross_entropy(literal(records[batch], parameters)[1], batch % CLASSES)
            gradients = torch.autograd.grad(error, list(parameters.values()))
            for (name, parameter), gradient in zip(parameters.items(), gradients, strict=True):
                squares[name] += gradient**2
                parameter.data -= rate * gradient / (squares[name].sqrt() + 1e-10)
    examples = torch.stack([records, torch.arange(len(records)) % CLASSES])
    Trainer(network, RECIPE, generators(seeds)).fit(inputs, examples)
    assert_close(one_seed(network, 1), parameters, atol=1e-3, rtol=1e-3)


def test_adamw_is_torch_s():
    ours, theirs = (torch.nn.Parameter(torch.arange(6.0)) for _ in range(2))
    optimiser, reference = AdamW([ours]), torch.optim.AdamW([theirs], 0.1)
    for _ in range(5):
        optimiser.descend(ours.sin().sum(), 0.1)
        reference.zero_grad()
        theirs.sin().sum().backward()
        reference.step()
    assert_close(ours, theirs)


def test_any_layer_can_feed_the_classifier():
    inputs, network = build(random_cohort(0), SubgraphInputs, 2, [0])
    batch = next(inputs.batches([torch.arange(8)[None]]))
    first = network(batch, layer=0)
    assert not torch.allclose(first, network(batch))
    del network.layers[1], network.norms[1]
    assert_close(network(batch), first)


def test_dropout_keeps_the_mean_and_never_repeats_a_mask():
    dropout, ones = StackedDropout(generators([0, 1]), 0.42), torch.ones(2, 8, 100)
    masks = torch.stack([dropout(ones) for _ in range(400)])
    assert masks.mean() == pytest.approx(1, abs=0.01)
    assert (masks == 0).float().mean() == pytest.approx(0.42, abs=0.01)
    assert len(masks.view(800, -1).unique(dim=0)) == 800
