"""A recipe, fitted: its features, its networks and their blend with the base models."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.features.tokens import TokenSpace
from spkgdiag.methods.base import Context
from spkgdiag.methods.base_models import BaseModels
from spkgdiag.methods.blend import blend, fit_blend, mean_over_seeds
from spkgdiag.methods.training_patients import TrainingPatients
from spkgdiag.nn.ensemble import Ensemble
from spkgdiag.nn.recipes import Recipe
from spkgdiag.records.splits import cross_validation_folds

if TYPE_CHECKING:  # It brings in numba, and the workflow loads this package for its specs.
    from spkgdiag.features.graph_inputs import GraphFeatures

RECORDS_PER_BLOCK = 4096
RECORDS_TO_BLEND_ON = 30_000
STAND_IN_FOLDS = 5


@dataclass(frozen=True)
class Classifier:
    """It links encoded records into the training patients' graph, and diagnoses them. A training
    record is not its own neighbour and, with folds, is judged by the models that skipped it.

    >>> classifier = Diagnoser(seeds=[0, 1]).fit(texts, labels).model_.classifier
    >>> classifier.classes, len(classifier.patients.labels)
    (['Flu', 'Gastritis', 'Migraine'], 90)
    """

    patients: TrainingPatients
    features: "GraphFeatures"
    ensemble: Ensemble
    seeds: list[int] = field(default_factory=list)
    blends: list[Floats] = field(default_factory=list)
    """With folds, each seed's weights for its networks and then for the base models."""
    folds: Integers = field(default_factory=lambda: np.zeros(0, np.int64))
    """Of the training records. A patient's visits and repeats share one."""

    @property
    def classes(self) -> list[str]:
        return self.patients.classes

    @property
    def tokens(self) -> TokenSpace:
        return self.features.tokens

    @property
    def recipe(self) -> Recipe:
        return self.ensemble.recipe

    def trained(self, training: EncodedRecords, context: Context) -> "Classifier":
        """A copy whose networks have learnt from all the training patients."""
        recipe, labels, folds = self.recipe, self.patients.labels, None
        if recipe.folds > 1:
            folds = cross_validation_folds(labels, self.patients.groups, recipe.folds, seed=0)
        members, seeds = self.features.index.members, list(context.seeds)
        where = context.device, context.threads, self.ensemble.layer, context.checkpoints
        graph = self.features.graph(training, members, folds)
        ensemble = Ensemble.train(graph, labels, recipe, seeds, *where)
        trained = replace(self, ensemble=ensemble, seeds=seeds, blends=[])
        if folds is None:
            return trained
        rows = np.sort(np.random.default_rng(0).permutation(len(labels))[:RECORDS_TO_BLEND_ON])
        graph = self.features.graph(training[rows], members[rows], folds[rows])
        others = BaseModels(recipe, self.patients, folds).log_proba(training[rows])
        held_out = ensemble.predict(graph, context.device)[0]
        blends = [fit_blend(np.stack([own, *others]), labels[rows]) for own in held_out]
        return replace(trained, blends=blends, folds=folds)

    def log_proba(self, records: EncodedRecords) -> Floats:
        """[records, classes], of the seeds' ensemble."""
        return mean_over_seeds(self.log_proba_by_seed(records))

    def log_proba_by_seed(self, records: EncodedRecords, device: str = "cpu") -> Floats:
        if len(records) > RECORDS_PER_BLOCK:
            starts = range(0, len(records), RECORDS_PER_BLOCK)
            blocks = (records[start : start + RECORDS_PER_BLOCK] for start in starts)
            return np.concatenate([self.log_proba_by_seed(each, device) for each in blocks], axis=1)
        others = self.base_models.log_proba(records)
        if not self.heeds_networks:
            return np.stack([blend(np.stack(others), weights[1:]) for weights in self.blends])
        logs = self.run_networks(records, device)[0]
        if not self.blends:
            return logs
        seeds = zip(logs, self.blends, strict=True)
        return np.stack([blend(np.stack([own, *others]), weights) for own, weights in seeds])

    def run_networks(self, records: EncodedRecords, device: str = "cpu") -> tuple[Floats, Floats]:
        """Each seed's log-probabilities before the blend, and the first one's patient vectors."""
        folds = self.folds[records.own] if len(self.folds) and records.are_training else None
        return self.ensemble.predict(self.features.graph(records, folds=folds), device)

    @property
    def heeds_networks(self) -> bool:
        """False where every seed's blend has found them to add nothing to the base models."""
        return not self.recipe.blends or any(weights[0] for weights in self.blends)

    @cached_property
    def base_models(self) -> BaseModels:
        return BaseModels(self.recipe, self.patients, self.folds)

    def cross_fitted(self, training: pl.DataFrame) -> "Classifier":
        """One that judges each training record without having learnt from it. A recipe without
        folds is trained once more, with them."""
        if self.recipe.folds > 1:
            return self
        recipe = replace(self.recipe, folds=STAND_IN_FOLDS)
        stand_in = replace(self, ensemble=Ensemble(recipe, [], self.ensemble.layer))
        encoded = self.tokens.encode(training, np.arange(len(training)))
        # Unblended, like the networks that it stands in for.
        return replace(stand_in.trained(encoded, Context(self.seeds[:1], recipe)), blends=[])

    def seeds_apart(self) -> list["Classifier"]:
        """One for each seed, unless the recipe trains its seeds stacked."""
        if len(self.ensemble.stacks) < len(self.seeds):
            return [self]
        alone = (replace(self.ensemble, stacks=[stack]) for stack in self.ensemble.stacks)
        return [
            replace(self, ensemble=own, seeds=[self.seeds[n]], blends=self.blends[n : n + 1])
            for n, own in enumerate(alone)
        ]
