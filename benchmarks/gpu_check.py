"""CUDA against the CPU, and both against plain PyG. Needs only torch, PyG, numpy and scipy.

PYTHONPATH=workflow_scripts python benchmarks/gpu_check.py [--records 3000] [--epochs 5]

It fails if the devices disagree, or if a training step waits for the host. `--device cpu` tries the
script itself where there is no GPU.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np
import scipy.sparse as sp
import torch
from torch_geometric.data import Data
from torch_geometric.utils import degree

import plain_pyg
from hospital import CLASSES, Hospital
from spkgdiag.common.device import resolve_device
from spkgdiag.graph.dense_search import DenseSearch
from spkgdiag.graph.index import patient_vectors
from spkgdiag.graph.patient_graph import PatientGraph, Patients
from spkgdiag.nn.ensemble import Ensemble
from spkgdiag.nn.inputs import GatheredInputs
from spkgdiag.nn.network import Network
from spkgdiag.nn.recipes import Recipe
from spkgdiag.nn.trainer import Trainer

T = TypeVar("T")
SEEDS, WIDTH = [0, 1, 2, 3, 4], 384
PAPER = Recipe(width=100, layers=1, dropout=0.42, learning_rate=6e-4, batch_size=8, epochs=50)


def timed(device: str, action: Callable[..., T], *arguments: object) -> tuple[T, float]:
    started = time.perf_counter()
    result = action(*arguments)
    if device == "cuda":
        torch.cuda.synchronize()
    return result, time.perf_counter() - started


def message_weights(subgraphs: list[Data], past: int) -> sp.csr_array:
    """The baseline's subgraphs in our form. Our own sampling would need numba."""
    cells: list[tuple[float, int, int]] = []
    for centre, each in enumerate(subgraphs):
        source, target = each.edge_index
        scale, senders = degree(target, each.num_nodes).rsqrt(), source[target == 0]
        weights = (scale[0] * scale[senders]).tolist()
        cells += zip(weights, [centre] * len(weights), each.patients[senders].tolist(), strict=True)
    weights, *places = zip(*cells, strict=True)
    return sp.csr_array((np.array(weights, np.float32), tuple(places)), (len(subgraphs), past))


def check_steps(graph: PatientGraph, labels: torch.Tensor, device: str) -> None:
    """Steps with tokens and input dropout, as the tuned recipe takes, and no wait for the host."""
    recipe = replace(PAPER, optimiser="adamw", input_dropout=0.3)
    inputs = GatheredInputs(replace(graph, tokens=graph.centres.symptoms), device)
    generators = [torch.Generator(device).manual_seed(0)]
    network = Network(generators, inputs.graph, CLASSES, recipe, inputs.layer_type).to(device)
    trainer, labels = Trainer(network, recipe, generators), labels.to(device)
    steps = torch.arange(64, device=device)[None].split(8, dim=1)
    batches = inputs.batches(steps)
    if device == "cuda":
        torch.cuda.set_sync_debug_mode("error")
    for centres, batch in zip(steps, batches, strict=True):
        trainer.step(batch, labels[centres], recipe.learning_rate)
    if device == "cuda":
        torch.cuda.set_sync_debug_mode("default")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=3000)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    options = parser.parse_args()
    device, past = resolve_device(options.device), options.records * 4 // 5
    hospital, recipe = Hospital.draw(options.records), replace(PAPER, epochs=options.epochs)
    terms, labels = hospital.terms[:, hospital.terms.sum(axis=0) > 0], torch.tensor(hospital.labels)
    vectors = np.random.default_rng(0).standard_normal((terms.shape[1], WIDTH), np.float32)
    x = patient_vectors(terms, vectors)
    subgraphs, sampling = timed("cpu", plain_pyg.sample_subgraphs, terms, x, labels, past)
    members, senders = message_weights(subgraphs, past), Patients(terms[:past], x[:past])
    training = PatientGraph(senders, senders, members[:past])
    tested = PatientGraph(Patients(terms[past:], x[past:]), senders, members[past:])
    check_steps(training, labels, device)

    neighbours, accuracies = [], []
    for where in dict.fromkeys([device, "cpu"]):
        found, search = timed(where, DenseSearch(terms[:past], vectors, where).rank, terms, 9)
        plain_pyg.train(x, subgraphs[:16], CLASSES, 1, where)  # Libraries start up untimed.
        _, plain = timed(where, plain_pyg.train, x, subgraphs[:past], CLASSES, recipe.epochs, where)
        given = training, hospital.labels[:past], recipe, SEEDS, where
        ensemble, ours = timed(where, Ensemble.train, *given)
        on_cpu, on_device = (np.exp(ensemble.predict(tested, each)[0]) for each in ("cpu", device))
        np.testing.assert_allclose(on_device, on_cpu, atol=1e-4)
        neighbours.append(found)
        accuracies.append((on_cpu.argmax(axis=2) == hospital.labels[past:]).mean())
        print(
            f"{where}: a seed of {len(SEEDS)} trains in {ours / len(SEEDS):.2f} s, plain PyG in "
            f"{plain:.2f} s: {plain * len(SEEDS) / ours:.1f} times. Accuracy {accuracies[-1]:.3f}. "
            f"Dense search takes {search:.2f} s, and plain sampling {sampling:.2f} s."
        )
    np.testing.assert_array_equal(neighbours[0], neighbours[-1])
    np.testing.assert_allclose(accuracies[0], accuracies[-1], atol=0.05)
    print(f"Passed on {torch.cuda.get_device_name() if device == 'cuda' else 'the CPU alone'}.")


if __name__ == "__main__":
    main()
