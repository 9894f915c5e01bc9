from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from spkgdiag.common.device import resolve_device
from spkgdiag.common.errors import InputError
from spkgdiag.nn.ensemble import Ensemble
from spkgdiag.nn.inputs import GatheredInputs
from spkgdiag.nn.network import Network
from spkgdiag.nn.recipes import Recipe
from spkgdiag.nn.trainer import Trainer, shuffled_batches
from tests.cohorts import CONFIG, Cohort, random_cohort

RECIPE = Recipe(width=16, layers=1, dropout=0.2, learning_rate=0.05, batch_size=8, epochs=4)
DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]


def labels_of(cohort):
    return np.array([0 in symptoms for symptoms in cohort.sets], int)


def probabilities(cohort, recipe=RECIPE, seeds=(0,), device="cpu", workers=1):
    cohort = replace(cohort, vectors=cohort.vectors.astype(np.float32))
    labels = labels_of(cohort)[cohort.training]
    ensemble = Ensemble.train(cohort.graph(cohort.training), labels, recipe, seeds, device, workers)
    return np.exp(ensemble.predict(cohort.graph(~cohort.training), device)[0])


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("layers", [1, 2])
def test_it_learns(layers, device):
    cohort = random_cohort(0, patients=400, symptoms=5, width=12)
    predicted = probabilities(cohort, replace(RECIPE, layers=layers), [0, 1], device).argmax(2)
    assert (predicted == labels_of(cohort)[~cohort.training]).mean() > 0.9


def test_the_number_of_workers_changes_nothing():
    one, two = (probabilities(random_cohort(1), seeds=range(5), workers=n) for n in (1, 2))
    assert np.array_equal(one, two)


def test_a_seed_gives_the_same_model_alone_as_stacked():
    cohort = random_cohort(1)
    stacked, alone = probabilities(cohort, seeds=[3, 7]), probabilities(cohort, seeds=[7])
    np.testing.assert_allclose(stacked[1], alone[0], atol=1e-4)
    assert not np.allclose(stacked[0], stacked[1], atol=1e-2)


@pytest.mark.parametrize("layers", [1, 2])
def test_a_prediction_does_not_depend_on_the_other_test_patients(layers):
    cohort, recipe = random_cohort(2, patients=80), replace(RECIPE, layers=layers)
    among_others = replace(cohort, training=np.arange(80) < 29)
    alone = Cohort(cohort.sets[:30], cohort.vectors, np.arange(30) < 29)
    expected = probabilities(among_others, recipe)[:, :1]
    np.testing.assert_allclose(probabilities(alone, recipe), expected, atol=1e-6)


@pytest.mark.parametrize("layers", [1, 2])
def test_patients_without_symptoms_or_neighbours_are_predicted(layers):
    sets = [{0}, set(), {1}, set(), {2}]
    cohort = Cohort(sets, np.eye(3), np.arange(5) < 3)
    assert probabilities(cohort, replace(RECIPE, layers=layers)).sum(2) == pytest.approx(1)


@pytest.mark.parametrize(("records", "sizes"), [(17, [8, 8]), (18, [8, 8, 2]), (3, [3])])
def test_only_a_last_batch_of_one_is_dropped(records, sizes):
    batches = [
        b for ((b,),) in shuffled_batches(torch.arange(records)[None], 8, [torch.Generator()])
    ]
    assert [len(batch) for batch in batches] == sizes
    assert len(torch.cat(batches).unique()) == sum(sizes)


class NoValueIsRead(TorchDispatchMode):
    """Fails on what torch tags as needing a tensor's values, for which a GPU waits on the host."""

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        waits = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}
        # These two carry the tag for when they are given a mask, or no size.
        by_numbers = operation is torch.ops.aten.index.Tensor and all(
            index is None or index.dtype == torch.int64 for index in args[1]
        )
        is_sized = by_numbers or (kwargs or {}).get("output_size") is not None
        assert is_sized or waits.isdisjoint(operation.tags), operation
        return operation(*args, **kwargs or {})


@pytest.mark.parametrize("recipe", [CONFIG.recipes.paper, CONFIG.recipes.tuned])
def test_no_step_reads_a_value_back_from_the_device(recipe):
    cohort = random_cohort(0)
    graph = replace(cohort, vectors=cohort.vectors.astype(np.float32)).graph()
    graph = replace(graph, tokens=graph.centres.symptoms if recipe.identity else None)
    inputs, generators = GatheredInputs(graph, "cpu"), [torch.Generator()]
    network = Network(generators * recipe.folds, graph, 2, recipe, inputs.layer_type)
    trainer, before = Trainer(network, recipe, generators), network.output.detach().clone()
    batches = inputs.batches(torch.arange(16)[None].split(8, dim=1))
    with NoValueIsRead():
        for batch in batches:
            trainer.step(batch, torch.zeros(recipe.folds, 8, dtype=torch.int64), rate=0.1)
        with pytest.raises(AssertionError):
            before.sum().item()
    assert not torch.equal(network.output, before)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_asking_for_a_missing_gpu_is_an_error():
    assert resolve_device("auto") == "cpu"
    with pytest.raises(InputError, match="sees no GPU"):
        resolve_device("cuda")
