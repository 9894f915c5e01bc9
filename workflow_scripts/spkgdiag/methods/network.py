"""The paper's method, under any recipe, layer and graph."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.features.tokens import TokenSpace
from spkgdiag.features.whitening import fit_whitening
from spkgdiag.graph.adjacency import estimate_edges
from spkgdiag.graph.index import SymptomIndex
from spkgdiag.methods.among import at_least
from spkgdiag.methods.base import Context, Method, MethodSpec
from spkgdiag.methods.classifier import Classifier
from spkgdiag.methods.training_patients import TrainingPatients
from spkgdiag.nn.ensemble import Ensemble
from spkgdiag.nn.recipes import PAPER_LAYER, Recipe, Recipes
from spkgdiag.records.findings import present_symptoms
from spkgdiag.records.marks import PRESENT, marked

MOST_EDGES, MOST_EDGES_FOR_PYG = 100_000_000, 6_000_000
"""A larger whole graph is cut down to this. PyG's layers visit each edge in each epoch."""
MANY_RECORDS, FEW_SEEDS = 10_000, 2
"""On more training records than that, an ablation with a PyG layer gets only so many seeds."""


@dataclass
class SPKGDiag(Method):
    """The message-passing network on the graph of patients who share a symptom, by one of the
    config's recipes with any `changes`. Once fitted, it has a `classifier`.

    >>> narrow = SPKGDiag(graph_spec("narrow", "Tuned, width 8"), changes={"width": 8})
    >>> Diagnoser(method=narrow, seeds=[0]).fit(texts, labels).model_.classifier.recipe.width
    8
    """

    spec: MethodSpec
    recipe: Literal["tuned", "paper", "ablation"] = "tuned"
    changes: dict[str, Any] = field(default_factory=dict)
    graph: Literal["sampled", "whole", "random", "none"] = "sampled"
    hops: int | None = None
    """In place of the config's."""

    def settings(self, recipes: Recipes) -> Recipe:
        recipe: Recipe = getattr(recipes, self.recipe)
        return replace(recipe, **self.changes)

    def fit(self, records: pl.DataFrame, targets: Integers, context: Context) -> Self:
        # These bring in numba, and the workflow only reads a method's spec.
        from spkgdiag.features.graph_inputs import GraphFeatures
        from spkgdiag.graph.alternatives import ALTERNATIVES
        from spkgdiag.methods.layers import layer_of

        recipe, graphs = context.settings, context.graphs
        if not (isinstance(recipe, Recipe) and graphs):
            raise TypeError("The context needs a recipe and a source of graphs.")
        records, context = self._within_limits(records, context, recipe.layer != PAPER_LAYER)
        tokens, encoded = TokenSpace.fit(records, recipe)
        index = graphs.index(tokens.symptoms, marked(encoded.marks, PRESENT), self.hops)
        if kind := ALTERNATIVES.get(self.graph):
            index = kind(index.symptoms, index.vectors, index.sampling)
        whitening = fit_whitening(index.vectors, recipe.whitened)
        patients = TrainingPatients.of(records, encoded.marks, recipe.other_labels)
        classes = len(patients.classes)
        recipe = recipe.for_classes(classes)
        if not tokens.reads_wording:
            recipe = recipe.for_lists_of(encoded.marks.nnz / len(records))
        if tokens.scales:
            recipe = recipe.for_numbers(len(patients.labelled))
        self.classifier = Classifier(
            patients,
            GraphFeatures(tokens, index, encoded.marks, whitening, recipe.details),
            Ensemble(recipe, [], classes, layer_of(recipe)),
        ).trained(encoded, context)
        self._device = context.device
        return self

    def predict_log_proba(self, records: pl.DataFrame) -> Floats:
        encoded = self.classifier.tokens.encode(records)
        return self.classifier.by_seed(encoded, self._device).logs

    def predict_among(self, records: pl.DataFrame) -> tuple[list[str], Floats] | None:
        classifier = self.classifier
        if not classifier.patients.have_several:
            return None
        logs, among, _ = classifier.by_seed(classifier.tokens.encode(records), self._device)
        return classifier.patients.diseases, at_least(among, np.exp(logs))

    def _within_limits(
        self, records: pl.DataFrame, context: Context, is_pyg: bool
    ) -> tuple[pl.DataFrame, Context]:
        notes, is_large = [], len(records) > MANY_RECORDS and len(context.seeds) > FEW_SEEDS
        if is_pyg and is_large and self.recipe == "ablation":
            context = replace(context, seeds=context.seeds[:FEW_SEEDS])
            notes.append(f"{FEW_SEEDS} seeds")
        if self.graph == "whole":
            fewer = _thinned(records, MOST_EDGES_FOR_PYG if is_pyg else MOST_EDGES)
            notes += [f"{len(fewer):,} of the training records"] * (len(fewer) < len(records))
            records = fewer
        self.note = ", ".join(notes)
        return records, context


def graph_spec(key: str, title: str, **more: Any) -> MethodSpec:
    spec = MethodSpec(key, title, "variant", uses_graph=True, uses_gpu=True, uses_unlabelled=True)
    return replace(spec, **more)


def _thinned(records: pl.DataFrame, most_edges: int) -> pl.DataFrame:
    """A random share of them, and one of each class."""
    edges = estimate_edges(SymptomIndex.of(present_symptoms(records)))
    share = math.sqrt(most_edges / max(edges, 1))
    drawn = np.random.default_rng(0).random(len(records)) < share
    return records.filter(records["label"].is_first_distinct() | pl.Series(drawn))
