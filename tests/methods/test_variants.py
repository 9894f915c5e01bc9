from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch
from hypothesis import given
from torch.testing import assert_close
from torch_geometric.nn import GATConv, GCNConv

from spkgdiag.experiments.folds import folds_of
from spkgdiag.graph.alternatives import RandomGraph, WholeGraph
from spkgdiag.graph.induced import induced_edges
from spkgdiag.graph.rows import rows_of
from spkgdiag.methods import network
from spkgdiag.methods.base import METHODS
from spkgdiag.methods.layers import LAYERS
from spkgdiag.methods.recipes import without_disease_names
from spkgdiag.nn.stars import StarInputs
from spkgdiag.records.findings import vocabulary
from spkgdiag.records.schema import FINDINGS, finding, record_table
from tests import oracle
from tests.cohorts import CONFIG, accuracy, cohorts, fit_predict, random_cohort, simulated_records

VARIANTS = [key for key, method in METHODS.items() if method.spec.role in ("variant", "part")]


def predict(key, records, seeds=(0,)):
    recipe = replace(METHODS[key].settings(CONFIG.recipes), batch_size=16, epochs=8)
    return fit_predict(key, records, recipe, seeds)[1]


def test_every_variant_learns_and_differs_from_every_other():
    """A variant that was ignored would give the very scores of the recipe that it changes."""
    drawn = simulated_records(120)
    text = pl.format("it feels {}", pl.int_range(pl.len()) % 4)
    named = pl.lit(pl.Series([[finding("disease", "absent")]]), FINDINGS)
    records = drawn.with_columns(text=text, findings=pl.col("findings").list.concat(named))
    scores = set()
    for key in ["tuned", *VARIANTS]:
        predictions = predict(key, records)
        assert accuracy(predictions, records) > 0.6, key
        assert predictions.scores.tobytes() not in scores, key
        scores.add(predictions.scores.tobytes())


@pytest.mark.parametrize(("key", "seeds"), [("gat_whole", 2), ("mpnn_whole", 3)])
def test_a_cell_that_ran_on_less_says_so(monkeypatch, key, seeds):
    for name, limit in {"MOST_EDGES": 1000, "MOST_EDGES_FOR_PYG": 1000, "MANY_RECORDS": 50}.items():
        monkeypatch.setattr(network, name, limit)
    predictions = predict(key, simulated_records(120), [0, 1, 2])
    assert predictions.scores.shape == (seeds, 30, 3)
    assert str(predictions.note).startswith("2 seeds, ") == (seeds == 2)
    assert str(predictions.note).endswith(" of the training records")


@pytest.mark.parametrize(("key", "conv"), [("gcn", GCNConv), ("gat", GATConv)])
def test_a_star_gives_what_pyg_gives_on_the_whole_subgraph(key, conv):
    cohort = random_cohort(0)
    graph = replace(cohort, vectors=cohort.vectors.astype(np.float32)).graph()
    inputs, everyone = StarInputs(graph, "cpu", LAYERS[key]), torch.arange(len(cohort.sets))
    layer, batch = inputs.layer_type([torch.Generator()], 7), next(inputs.batches([everyone[None]]))
    reference = conv(7, 7)
    reference.load_state_dict(layer.convs[0].state_dict())
    x = batch.features[0, everyone]
    nodes = torch.cat([x, x[cohort.training][graph.members.indices]])
    edges = induced_edges(graph.members, cohort.symptoms, rows_of(graph.senders.symptoms))
    expected = reference(nodes, torch.from_numpy(edges))[everyone].relu()
    assert_close(layer(batch.features, *batch.structure)[0], expected)


@given(cohorts)
def test_the_whole_and_random_graphs_hold_linked_training_patients(cohort):
    training = np.flatnonzero(cohort.training)
    links = np.array(
        [[oracle.linked(cohort.sets, i, j) for j in training] for i in range(len(cohort.sets))]
    )
    everyone = cohort.symptoms, cohort.own
    degrees = links.sum(axis=1).clip(min=1)
    expected = links / np.sqrt(np.outer(degrees, degrees[training]))
    np.testing.assert_allclose(
        cohort.index(kind=WholeGraph).sample(*everyone).toarray(), expected, rtol=1e-5
    )
    drawn = cohort.index(3, 1, kind=RandomGraph).sample(*everyone).toarray() > 0
    assert np.array_equal((drawn & links).sum(axis=1), links.sum(axis=1).clip(max=3))


def test_findings_named_after_a_class_are_removed():
    findings = [finding(name) for name in ("腹泻", "Viral Pneumonia", "咳嗽")]
    rows = [
        {"label": label, "training": True, "findings": findings}
        for label in ("小儿腹泻", "pneumonia")
    ]
    assert vocabulary(without_disease_names(record_table(rows))["findings"]) == ["咳嗽"]


def test_folds_hold_out_each_training_record_once_and_no_test_record():
    records = simulated_records(80).with_columns(pl.col("group") // 2)
    folds = list(folds_of(records, 5, repeat=1))
    assert sorted(int(id) for _, held in folds for id in held["id"]) == list(range(60))
    for fold, _ in folds:
        assert fold["label"].is_null().equals(~fold["training"])
        assert len(fold.unique(["group", "training"])) == 30
