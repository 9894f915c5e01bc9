"""A recipe fitted on records: its features and its networks, and the files they are kept in."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import safetensors.numpy
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats
from spkgdiag.common.documents import load_json, save_json
from spkgdiag.common.files import reading, writing
from spkgdiag.models.ensemble import Ensemble
from spkgdiag.models.features import Features
from spkgdiag.models.inputs import Inputs
from spkgdiag.models.predictions import Predictions, number_classes
from spkgdiag.models.recipes import Recipe
from spkgdiag.models.tokens import TokenSpace


@dataclass(frozen=True)
class _Description:
    recipe: Recipe
    classes: list[str]
    seeds: list[int]
    stacks: int
    tokens: TokenSpace


@dataclass(frozen=True)
class Classifier:
    features: Features
    ensemble: Ensemble
    classes: list[str]
    seeds: list[int]

    def predict(
        self, records: pl.DataFrame, vectors: Floats, members: sp.csr_array, device: str
    ) -> Predictions:
        """For the `records` outside training, whose subgraphs lie among the others."""
        graph = self.features.graph(records, vectors, members)
        scores, learned = self.ensemble.predict(graph, device)
        return Predictions(scores, np.array(self.classes), np.array(self.seeds), learned)

    def save(self, description: Path, weights: Path) -> None:
        features, stacks = self.features, self.ensemble.stacks
        arrays = {f"{n}.{name}": a for n, stack in enumerate(stacks) for name, a in stack.items()}
        arrays |= {"whitening": features.whitening}
        with writing(weights) as draft:
            draft.write_bytes(safetensors.numpy.save({k: a.copy("C") for k, a in arrays.items()}))
        described = _Description(
            features.recipe, self.classes, self.seeds, len(stacks), features.tokens
        )
        save_json(description, described)

    @classmethod
    def load(cls, description: Path, weights: Path) -> "Classifier":
        about = load_json(description, _Description)
        with reading(weights):
            arrays = safetensors.numpy.load_file(weights)
        stacks = [
            {key.removeprefix(f"{n}."): a for key, a in arrays.items() if key.startswith(f"{n}.")}
            for n in range(about.stacks)
        ]
        features = Features(about.recipe, about.tokens, arrays["whitening"])
        return cls(features, Ensemble(about.recipe, stacks), about.classes, about.seeds)


def train_classifier(
    records: pl.DataFrame,
    vectors: Floats,
    members: sp.csr_array,
    recipe: Recipe,
    seeds: Sequence[int],
    device: str,
    workers: int = 1,
    inputs_type: type[Inputs] | None = None,
) -> Classifier:
    features = Features.fit(records, vectors, recipe)
    classes, labels = number_classes(records)
    graph = features.graph(records, vectors, members)
    ensemble = Ensemble.train(graph, labels, recipe, seeds, device, workers, inputs_type)
    return Classifier(features, ensemble, classes.tolist(), list(seeds))
