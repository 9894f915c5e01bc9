"""Training a recipe with something changed."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats
from spkgdiag.experiments.graphs import all_linked, no_members, random_members
from spkgdiag.graph.adjacency import estimate_edges
from spkgdiag.graph.index import SymptomIndex
from spkgdiag.graph.sampling import sample_subgraphs
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.models.classifier import train_classifier
from spkgdiag.models.inputs import Inputs
from spkgdiag.models.methods import Variant
from spkgdiag.models.predictions import Predictions
from spkgdiag.models.recipes import Recipe
from spkgdiag.records.findings import incidence, vocabulary

MOST_EDGES = 6_000_000
"""GCN and GAT visit each edge in each epoch. A larger whole graph is cut down to this."""
MANY_RECORDS, FEW_SEEDS = 10_000, 2
"""On more training records than that, GCN and GAT get only so many seeds."""


def predict_variant(
    variant: Variant,
    records: pl.DataFrame,
    vectors: Floats,
    recipe: Recipe,
    sampling: SamplingSettings,
    seeds: Sequence[int],
    device: str,
) -> Predictions:
    by_symptom, notes = dict(zip(vocabulary(records["findings"]), vectors, strict=True)), []
    if not variant.disease_names:
        records = without_disease_names(records)
    if variant.layer != "mpnn" and records["training"].sum() > MANY_RECORDS:
        seeds = seeds[:FEW_SEEDS]
        notes.append(f"{len(seeds)} seeds")
    if (
        variant.layer != "mpnn"
        and variant.graph == "whole"
        and len(fewer := _thinned(records)) < len(records)
    ):
        records = fewer
        notes.append(f"{records['training'].sum():,} of the training records")
    kept = vocabulary(records["findings"])
    vectors = np.array([by_symptom[s] for s in kept], np.float32).reshape(
        len(kept), vectors.shape[1]
    )
    members = _members(
        variant, records, vectors, replace(sampling, hops=variant.hops or sampling.hops)
    )
    recipe, graph = replace(recipe, **variant.changes), (records, vectors, members)
    classifier = train_classifier(*graph, recipe, seeds, device, inputs_type=_inputs_type(variant))
    return replace(classifier.predict(*graph, device), note=np.array(", ".join(notes)))


def without_disease_names(records: pl.DataFrame) -> pl.DataFrame:
    """Drops every finding whose name holds a class's or is part of one, true symptoms too."""
    classes = {label.casefold() for label in records.filter("training")["label"]}
    named = [
        symptom
        for symptom in vocabulary(records["findings"])
        if any(symptom.casefold() in name or name in symptom.casefold() for name in classes)
    ]
    is_named = (
        pl.element().struct.field("symptom").is_in(pl.Series(named, dtype=pl.String).implode())
    )
    return records.with_columns(pl.col("findings").list.filter(~is_named))


def _present(records: pl.DataFrame) -> sp.csr_array:
    return incidence(records["findings"], vocabulary(records["findings"]))


def _thinned(records: pl.DataFrame) -> pl.DataFrame:
    edges = estimate_edges(SymptomIndex.of(_present(records.filter("training"))))
    drawn = np.random.default_rng(0).random(len(records)) < math.sqrt(MOST_EDGES / max(edges, 1))
    return records.filter(~records["training"].to_numpy() | drawn)


def _members(
    variant: Variant, records: pl.DataFrame, vectors: Floats, sampling: SamplingSettings
) -> sp.csr_array:
    symptoms, training = _present(records), records["training"].to_numpy()
    match variant.graph:
        case "none":
            return no_members(training)
        case "whole":
            return all_linked(symptoms, training)
        case "random":
            return random_members(symptoms, training, sampling)
    return sample_subgraphs(symptoms, vectors, training, sampling).members


def _inputs_type(variant: Variant) -> type[Inputs] | None:
    if variant.layer == "mpnn":
        return None
    from spkgdiag.experiments.pyg_layers import GATInputs, GCNInputs  # PyG takes seconds to import.

    return GCNInputs if variant.layer == "gcn" else GATInputs
