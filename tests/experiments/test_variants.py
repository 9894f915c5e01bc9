from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch
from hypothesis import given
from torch.testing import assert_close
from torch_geometric.nn import GATConv, GCNConv

from spkgdiag.experiments import variants
from spkgdiag.experiments.folds import folds_of
from spkgdiag.experiments.graphs import all_linked, random_members
from spkgdiag.experiments.pyg_layers import GATInputs, GCNInputs
from spkgdiag.graph.induced import induced_edges
from spkgdiag.graph.rows import rows_of
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.models.methods import METHODS, PARTS
from spkgdiag.records.findings import vocabulary
from spkgdiag.records.schema import finding, record_table, withhold_test_labels
from tests import oracle
from tests.cohorts import (
    CONFIG,
    accuracy,
    cohorts,
    random_cohort,
    simulated_records,
    symptom_vectors,
)

VARIANTS = {name: m.variant for name, m in METHODS.items() if m.kind == "variant"} | PARTS


def predict(variant, records, seeds=(0,)):
    recipe = replace(getattr(CONFIG.recipes, variant.recipe), batch_size=16, epochs=8)
    given = withhold_test_labels(records)[0], symptom_vectors(records), recipe, CONFIG.sampling
    return variants.predict_variant(variant, *given, seeds, "cpu")


@pytest.mark.parametrize("name", VARIANTS)
def test_every_variant_learns(name):
    records = simulated_records(120)
    assert accuracy(predict(VARIANTS[name], records), records) > 0.6


def test_a_cell_that_ran_on_less_says_so(monkeypatch):
    monkeypatch.setattr(variants, "MOST_EDGES", 1000)
    monkeypatch.setattr(variants, "MANY_RECORDS", 50)
    predictions = predict(VARIANTS["gat_whole"], simulated_records(120), [0, 1, 2])
    assert predictions.scores.shape == (2, 30, 3)
    assert str(predictions.note).startswith("2 seeds, ")
    assert str(predictions.note).endswith(" of the training records")


@pytest.mark.parametrize(("form", "conv"), [(GCNInputs, GCNConv), (GATInputs, GATConv)])
def test_a_star_gives_what_pyg_gives_on_the_whole_subgraph(form, conv):
    cohort = random_cohort(0)
    graph = replace(cohort, vectors=cohort.vectors.astype(np.float32)).graph()
    inputs, everyone = form(graph, "cpu"), torch.arange(len(cohort.sets))
    layer, batch = inputs.layer_type([torch.Generator()], 7), next(inputs.batches([everyone[None]]))
    reference = conv(7, 7)
    reference.load_state_dict(layer.conv.state_dict())
    x = batch.features[0, everyone]
    nodes = torch.cat([x, x[cohort.training][graph.members.indices]])
    edges = induced_edges(graph.members, cohort.symptoms, rows_of(graph.past.symptoms))
    expected = reference(nodes, torch.from_numpy(edges))[everyone].relu()
    assert_close(layer(batch.features, *batch.structure)[0], expected)


@given(cohorts)
def test_the_whole_and_random_graphs_hold_linked_training_patients(cohort):
    training = np.flatnonzero(cohort.training)
    links = np.array(
        [[oracle.linked(cohort.sets, i, j) for j in training] for i in range(len(cohort.sets))]
    )
    degrees = links.sum(axis=1).clip(min=1)
    expected = links / np.sqrt(np.outer(degrees, degrees[training]))
    np.testing.assert_allclose(
        all_linked(cohort.symptoms, cohort.training).toarray(), expected, rtol=1e-5
    )
    drawn = random_members(cohort.symptoms, cohort.training, SamplingSettings(3, 1)).toarray() > 0
    assert np.array_equal((drawn & links).sum(axis=1), links.sum(axis=1).clip(max=3))


def test_findings_named_after_a_class_are_removed():
    findings = [finding(name) for name in ("腹泻", "Viral Pneumonia", "咳嗽")]
    rows = [
        {"label": label, "training": True, "findings": findings}
        for label in ("小儿腹泻", "pneumonia")
    ]
    assert vocabulary(variants.without_disease_names(record_table(rows))["findings"]) == ["咳嗽"]


def test_folds_hold_out_each_training_record_once_and_no_test_record():
    records = simulated_records(80).with_columns(pl.col("group") // 2)
    folds = list(folds_of(records, 5, repeat=1))
    assert sorted(int(id) for _, held in folds for id in held["id"]) == list(range(60))
    for fold, _ in folds:
        assert fold["label"].is_null().equals(~fold["training"])
        assert len(fold.unique(["group", "training"])) == 30
