"""A classifier with its graph: it links new cases to the training patients, and judges them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers, load_arrays
from spkgdiag.common.device import MANY_THREADS
from spkgdiag.graph.hops import reach
from spkgdiag.graph.induced import message_weights
from spkgdiag.graph.neighbours import NeighbourSearch
from spkgdiag.graph.rows import Rows, rows_of
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.graph.subgraphs import without_oneself
from spkgdiag.models.cases import Cases
from spkgdiag.models.classifier import Classifier
from spkgdiag.models.ensemble import Ensemble
from spkgdiag.models.features import Features
from spkgdiag.models.past import Past
from spkgdiag.records.marks import PRESENT, marked

CASES_PER_BLOCK = 4096
STAND_IN_FOLDS = 5


@dataclass(frozen=True)
class Judge:
    classifier: Classifier
    sampling: SamplingSettings
    neighbours: Integers
    """The training patients' own, for hops beyond the first."""
    threads: int = MANY_THREADS

    @classmethod
    def load(
        cls,
        records: pl.DataFrame,
        vectors: Floats,
        subgraphs: Path,
        classifier: Path,
        weights: Path,
        sampling: SamplingSettings,
        threads: int,
        phrases: Collection[str] = (),
    ) -> "Judge":
        """From the workflow's files."""
        past = Past.of(records, vectors, phrases)
        neighbours = load_arrays(subgraphs)["neighbours"][records["training"].to_numpy()]
        return cls(Classifier.load(classifier, weights, past), sampling, neighbours, threads)

    @property
    def features(self) -> Features:
        return self.classifier.features

    @property
    def past(self) -> Past:
        return self.features.past

    def link(self, cases: Cases) -> Integers:
        """Each case's neighbours, the most similar first."""
        present, places = marked(cases.marks, PRESENT), self.sampling.k + 1
        ranked = self._search.rank(present, places, self.threads)
        return without_oneself(ranked, cases.own)

    def judge(self, cases: Cases) -> Floats:
        """Log-probabilities [cases, classes] of the seeds' ensemble.

        A training record is judged by the networks that skipped its fold, and is not its own
        neighbour.
        """
        if len(cases) > CASES_PER_BLOCK:
            starts = range(0, len(cases), CASES_PER_BLOCK)
            return np.concatenate([self.judge(cases[at : at + CASES_PER_BLOCK]) for at in starts])
        ensemble = self.classifier.ensemble
        if ensemble.heeds_networks:
            graph = self.features.graph(cases, self._members(cases, self.link(cases)))
            logs = ensemble.predict(graph, "cpu")[0]
        else:
            logs = ensemble.blend_without_networks(self.features.opinions(cases))
        most = logs.max(axis=0)
        return np.asarray(most + np.log(np.exp(logs - most).mean(axis=0)))

    def for_training_records(self, training: pl.DataFrame) -> "Judge":
        """One that judges each `training` record without having learnt from it. A recipe
        without folds is trained once more, with them."""
        if self.features.recipe.folds > 1:
            return self
        features = replace(
            self.features, recipe=replace(self.features.recipe, folds=STAND_IN_FOLDS)
        )
        cases, seeds = features.past_cases(training), self.classifier.seeds[:1]
        graph = features.graph(cases, self._members(cases, self.neighbours))
        ensemble = Ensemble.train(graph, self.past.labels, features.recipe, seeds, "cpu")
        ensemble.stacks[0]["blend"] = np.ones(1)  # The networks that it stands in for have none.
        return replace(self, classifier=Classifier(features, ensemble, seeds))

    def seeds_apart(self) -> list["Judge"]:
        """One for each seed, unless the recipe trains its seeds stacked."""
        ensemble, seeds = self.classifier.ensemble, self.classifier.seeds
        if len(ensemble.stacks) < len(seeds):
            return [self]
        alone = (Ensemble(ensemble.recipe, [stack]) for stack in ensemble.stacks)
        return [
            replace(self, classifier=Classifier(self.features, own, [seed]))
            for own, seed in zip(alone, seeds, strict=True)
        ]

    def _members(self, cases: Cases, neighbours: Integers) -> sp.csr_array:
        reached = reach(neighbours, cases.own, self.neighbours, self.sampling.hops)
        return message_weights(reached, marked(cases.marks, PRESENT), self._past_rows)

    @cached_property
    def _search(self) -> NeighbourSearch:
        return NeighbourSearch(self.features.senders.symptoms, self.past.vectors)

    @cached_property
    def _past_rows(self) -> Rows:
        return rows_of(self.features.senders.symptoms)
