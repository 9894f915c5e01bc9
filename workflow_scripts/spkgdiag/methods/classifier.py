"""A recipe, fitted: its features, its networks and their blend with the base models."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Floats, Integers, sample, within_cells
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.features.tokens import TokenSpace
from spkgdiag.graph.patient_graph import PatientGraph
from spkgdiag.graph.subgraphs import NOBODY
from spkgdiag.methods.among import chances, fit_among
from spkgdiag.methods.base import Context
from spkgdiag.methods.base_models import BaseModels
from spkgdiag.methods.blend import blend, fit_guessing_blend, fit_sparing_blend, mean_over_seeds
from spkgdiag.methods.few_labels.guessers import Guessers, are_worth_fitting, fit_guessers
from spkgdiag.methods.few_labels.views import Viewer
from spkgdiag.methods.ridge import fit_ridges
from spkgdiag.methods.training_patients import TrainingPatients
from spkgdiag.nn.ensemble import Ensemble, Outputs
from spkgdiag.nn.recipes import Recipe
from spkgdiag.records.marks import PRESENT, marked
from spkgdiag.records.splits import cross_validation_folds

if TYPE_CHECKING:  # It brings in numba, and the workflow loads this package for its specs.
    from spkgdiag.features.graph_inputs import GraphFeatures
    from spkgdiag.graph.patient_index import PatientIndex

RECORDS_PER_BLOCK = 4096
RECORDS_TO_BLEND_ON = 30_000
STAND_IN_FOLDS = 5


class Scores(NamedTuple):
    logs: Floats
    """Log-probabilities of being the main diagnosis, with a column a class."""
    among: Floats
    """The chance of being among the diagnoses, with a column a disease. There is no column
    where each training visit had one diagnosis."""
    confidence: Floats
    """The highest log-probability that a network gives, or where they aren't run, the blend."""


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
    ridges: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    """The weights of each ridge regression that the recipe and the records call for."""
    among_scales: list[Floats] = field(default_factory=list)
    """Each seed's slope and offset for its logits of being among them."""
    guessers: Guessers | None = None
    """Where enough training patients have no diagnosis. They come last in the blend."""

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
        """A copy that has learnt from all the training patients. For the networks, those without
        a diagnosis are only neighbours."""
        recipe, patients, seeds = self.recipe, self.patients, list(context.seeds)
        taught, folds = patients.labelled, np.zeros(0, np.int64)
        if recipe.folds > 1:
            folds = cross_validation_folds(patients.labels, patients.groups, recipe.folds, seed=0)
        trained = replace(self, seeds=seeds, folds=folds, blends=[], among_scales=[])
        graph, labels = trained._graph_of(training, taught), patients.labels[taught]
        diagnoses = None if patients.diagnoses is None else patients.diagnoses[taught]
        where = context.device, context.threads, self.ensemble.layer, context.checkpoints
        ensemble = Ensemble.train(graph, labels, recipe, seeds, *where, diagnoses)
        trained = replace(trained, ensemble=ensemble)
        if recipe.folds == 1:
            return trained
        if recipe.ridge and graph.tokens is not None:
            ridges = fit_ridges(self.tokens, graph.tokens, labels, folds[taught], recipe.folds)
            trained = replace(trained, ridges=ridges)
        training = replace(training, neighbours=self.features.index.neighbours)
        if recipe.guesses and are_worth_fitting(len(taught), len(training)):
            guessers = fit_guessers(self.viewer, training, patients.labels, folds, recipe.folds)
            trained = replace(trained, guessers=guessers)
        return trained._blended(training, context.device)

    def _blended(self, training: EncodedRecords, device: str) -> "Classifier":
        patients, diagnoses = self.patients, self.patients.diagnoses
        drawn = sample(len(patients.labelled), RECORDS_TO_BLEND_ON, len(self.classes))
        rows = patients.labelled[np.sort(drawn)]
        others, labels = self._beside_networks(training[rows]), patients.labels[rows]
        held_out = self.ensemble.predict(self._graph_of(training, rows), device)
        # Models that see half of a record can gain a little on average, yet miss rare classes.
        fit = partial(fit_sparing_blend, doubtful=self.base_models.partial)
        blends = [
            (fit_guessing_blend if self.guessers else fit)(np.stack([own, *others]), labels)
            for own in held_out.logs
        ]
        scales = (
            [] if diagnoses is None else [fit_among(z, diagnoses[rows]) for z in held_out.among]
        )
        return replace(self, blends=blends, among_scales=scales)

    def _graph_of(self, training: EncodedRecords, rows: Integers) -> PatientGraph:
        folds, members = self.folds[rows] if len(self.folds) else None, self.features.index.members
        return self.features.graph(training[rows], members[rows], folds)

    def _beside_networks(self, records: EncodedRecords) -> list[Floats]:
        others = self.base_models.log_proba(records)
        if self.guessers:
            views = self.viewer.views(records)
            others.append(self.guessers.log_proba(views, self._folds_of(records)))
        return others

    def _folds_of(self, records: EncodedRecords) -> Integers | None:
        return self.folds[records.own] if len(self.folds) and records.are_training else None

    def log_proba(self, records: EncodedRecords) -> Floats:
        """[records, classes], of the seeds' ensemble."""
        return self.scores(records).logs

    def scores(self, records: EncodedRecords) -> Scores:
        """Of the seeds' ensemble, with a row a record."""
        logs, *others = self.by_seed(records)
        return Scores(mean_over_seeds(logs), *(each.mean(axis=0) for each in others))

    def by_seed(self, records: EncodedRecords, device: str = "cpu") -> Scores:
        """Each part has a first axis of seeds."""
        if len(records) > (size := within_cells(RECORDS_PER_BLOCK, len(self.classes))):
            starts = range(0, len(records), size)
            blocks = [self.by_seed(records[start : start + size], device) for start in starts]
            return Scores(*(np.concatenate(part, axis=1) for part in zip(*blocks, strict=True)))
        if self.guessers:  # They and the networks share one search.
            records = replace(records, neighbours=self.features.neighbours(records))
        others = self._beside_networks(records)
        if not self.heeds_networks:
            logs = np.stack([blend(np.stack(others), weights[1:]) for weights in self.blends])
            return Scores(logs, logs[..., :0], logs.max(axis=2))
        logs, _, logits, confidence = self.run_networks(records, device)
        if self.blends:
            seeds = zip(logs, self.blends, strict=True)
            logs = np.stack([blend(np.stack([own, *others]), weights) for own, weights in seeds])
        return Scores(logs, chances(logits, self.among_scales), confidence)

    def diagnosed_neighbours(self, records: EncodedRecords) -> Integers:
        """The most similar training patients among those who have a diagnosis."""
        if len(labelled := self.patients.labelled) == len(self.patients.labels):
            return self.features.neighbours(records)
        strangers = np.full(len(records), NOBODY)
        found = self._diagnosed.search(marked(records.marks, PRESENT), strangers)
        return np.where(found == NOBODY, NOBODY, labelled[found])

    @cached_property
    def _diagnosed(self) -> "PatientIndex":
        return self.features.index.of(self.patients.labelled)

    def run_networks(self, records: EncodedRecords, device: str = "cpu") -> Outputs:
        """Before the blend."""
        graph = self.features.graph(records, folds=self._folds_of(records))
        return self.ensemble.predict(graph, device)

    @property
    def heeds_networks(self) -> bool:
        """False where every seed's blend has found them to add nothing to the base models."""
        is_alone = self.patients.have_several or not self.recipe.blends
        return is_alone or any(weights[0] for weights in self.blends)

    @cached_property
    def base_models(self) -> BaseModels:
        return BaseModels(self.recipe, self.patients, self.tokens, self.folds, self.ridges)

    @cached_property
    def viewer(self) -> Viewer:
        return Viewer(self.tokens, self.patients.marks, self.features.index.neighbours)

    @property
    def held_out_folds(self) -> int:
        return self.recipe.folds if self.recipe.folds > 1 else STAND_IN_FOLDS

    def cross_fitted(self, training: pl.DataFrame) -> "Classifier":
        """One that judges each training record without having learnt from it. A recipe without
        folds is trained once more, with them."""
        if self.recipe.folds > 1:
            return self
        recipe = replace(self.recipe, folds=STAND_IN_FOLDS)
        stand_in = replace(self, ensemble=replace(self.ensemble, recipe=recipe, stacks=[]))
        encoded = self.tokens.encode(training, np.arange(len(training)))
        # Unblended, like the networks that it stands in for.
        return replace(stand_in.trained(encoded, Context(self.seeds[:1], recipe)), blends=[])

    def seeds_apart(self) -> list["Classifier"]:
        """One for each seed, unless the recipe trains its seeds stacked."""
        if len(self.ensemble.stacks) < len(self.seeds):
            return [self]
        alone = (replace(self.ensemble, stacks=[stack]) for stack in self.ensemble.stacks)
        return [
            replace(
                self,
                ensemble=own,
                seeds=[self.seeds[n]],
                blends=self.blends[n : n + 1],
                among_scales=self.among_scales[n : n + 1],
            )
            for n, own in enumerate(alone)
        ]
