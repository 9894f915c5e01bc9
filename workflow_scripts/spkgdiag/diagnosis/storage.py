"""The files that a classifier is kept in. docs/model.md describes them."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import safetensors.numpy

from spkgdiag.common.arrays import load_arrays, save_arrays
from spkgdiag.common.device import MANY_THREADS
from spkgdiag.common.documents import load_json, save_json
from spkgdiag.common.files import reading, writing
from spkgdiag.common.frames import load_frame, save_frame
from spkgdiag.features.graph_inputs import GraphFeatures
from spkgdiag.features.numbers import Scale
from spkgdiag.features.tokens import TokenSpace
from spkgdiag.graph.patient_index import PatientIndex
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.methods.classifier import Classifier
from spkgdiag.methods.few_labels.guessers import Guessers
from spkgdiag.methods.few_labels.views import Views
from spkgdiag.methods.layers import layer_of
from spkgdiag.methods.training_patients import TrainingPatients
from spkgdiag.nn.ensemble import Ensemble
from spkgdiag.nn.recipes import Recipe
from spkgdiag.records.findings import vocabulary
from spkgdiag.records.marks import PRESENT, marked

PARTS = DESCRIPTION, WEIGHTS, PATIENTS, GRAPH = (
    "classifier.json", "weights.safetensors", "patients.parquet", "graph.npz",
)  # fmt: skip


@dataclass(frozen=True)
class _Tokens:
    tokens: list[str]
    idf: list[float]
    scales: list[Scale] = field(default_factory=list)


@dataclass(frozen=True)
class _Description:
    recipe: Recipe
    classes: list[str]
    seeds: list[int]
    stacks: int
    tokens: _Tokens


def save_classifier(folder: Path, classifier: Classifier) -> None:
    features, stacks, tokens = classifier.features, classifier.ensemble.stacks, classifier.tokens
    arrays = {f"{n}.{name}": a for n, stack in enumerate(stacks) for name, a in stack.items()}
    arrays |= {f"{n}.blend": weights for n, weights in enumerate(classifier.blends)}
    arrays |= {f"{n}.among": scale for n, scale in enumerate(classifier.among_scales)}
    arrays |= {"whitening": features.whitening, "ridges": classifier.ridges}
    if guessers := classifier.guessers:
        arrays |= {f"guessers.{v}": w for v, w in zip(Views._fields, guessers.weights, strict=True)}
        arrays |= {"guessers.mixture": guessers.mixture}
    with writing(folder / WEIGHTS) as draft:
        draft.write_bytes(safetensors.numpy.save({k: a.copy("C") for k, a in arrays.items()}))
    about = classifier.recipe, classifier.classes, classifier.seeds, len(stacks)
    space = _Tokens(tokens.tokens, tokens.idf, tokens.scales)
    save_json(folder / DESCRIPTION, _Description(*about, space))
    save_frame(folder / PATIENTS, classifier.patients.table)
    graph = {"vectors": features.index.vectors, "neighbours": features.index.neighbours}
    save_arrays(folder / GRAPH, **graph, folds=classifier.folds)


def load_classifier(
    folder: Path, sampling: SamplingSettings, threads: int = MANY_THREADS
) -> Classifier:
    about, graph = load_json(folder / DESCRIPTION, _Description), load_arrays(folder / GRAPH)
    with reading(folder / WEIGHTS):
        arrays = safetensors.numpy.load_file(folder / WEIGHTS)
        whitening = arrays["whitening"]
    stacks = [
        {key.removeprefix(f"{n}."): a for key, a in arrays.items() if key.startswith(f"{n}.")}
        for n in range(about.stacks)
    ]
    blends = [stack.pop("blend") for stack in stacks if "blend" in stack]
    scales = [stack.pop("among") for stack in stacks if "among" in stack]
    mixture = arrays.get("guessers.mixture")
    guessing = [arrays[key] for view in Views._fields if (key := f"guessers.{view}") in arrays]
    table, recipe = load_frame(folder / PATIENTS), about.recipe
    tokens = TokenSpace(vocabulary(table["findings"]), **vars(about.tokens))
    marks, neighbours = tokens.mark(table), graph["neighbours"]
    index = PatientIndex(
        marked(marks, PRESENT), graph["vectors"], sampling, threads, neighbours=neighbours
    )
    return Classifier(
        TrainingPatients(table, marks, about.classes),
        GraphFeatures(tokens, index, marks, whitening, recipe.details),
        Ensemble(recipe, stacks, len(about.classes), layer_of(recipe)),
        about.seeds,
        blends,
        graph.get("folds", np.zeros(0, np.int64)),  # Format 3 has none, and needs none.
        arrays.get("ridges", np.zeros(0, np.float32)),
        scales,
        None if mixture is None else Guessers(guessing, mixture),
    )
