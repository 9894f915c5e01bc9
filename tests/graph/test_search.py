import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spkgdiag.graph import bounds, dense_search, neighbours
from spkgdiag.graph.bounds import Bounds, write_bounds
from spkgdiag.graph.dense_search import DenseSearch
from spkgdiag.graph.neighbours import NeighbourSearch
from spkgdiag.graph.rows import rows_of
from spkgdiag.graph.subgraphs import NOBODY, without_oneself
from tests import oracle
from tests.cohorts import cohorts, random_cohort

DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]


def brute_force(cohort, k):
    x = oracle.patient_vectors(cohort.sets, cohort.vectors.astype(np.float32))
    return oracle.neighbours(cohort.sets, x, cohort.training, k)


def as_records(cohort, ranked):
    nearest = without_oneself(ranked, cohort.own)
    return [np.flatnonzero(cohort.training)[row[row != NOBODY]].tolist() for row in nearest]


@pytest.mark.parametrize("table_bytes", [140, 300, 10**6])
@pytest.mark.parametrize("likeness", [0, 5, 10**4])
def test_pruning_loses_no_neighbour(monkeypatch, table_bytes, likeness):
    """With room for few, most and all symptoms in the table, and vectors up to nearly the same."""
    monkeypatch.setattr(bounds, "TABLE_BYTES", table_bytes)
    monkeypatch.setattr(neighbours, "QUERIES_PER_BLOCK", 25)
    cohort = random_cohort(3, patients=150, symptoms=20, most=6)
    cohort.vectors[:, 0] += likeness
    search = NeighbourSearch(cohort.symptoms[cohort.training], cohort.vectors)
    assert as_records(cohort, search.rank(cohort.symptoms, 9, threads=3)) == brute_force(cohort, 8)


@given(cohorts)
def test_bounds_are_above_the_scores_and_close(cohort):
    sets, vectors = cohort.symptoms, cohort.vectors.astype(np.float32)
    longest = np.linalg.norm(vectors, axis=1).max()
    known, table = Bounds.empty(vectors), np.zeros(sets.shape[::-1], np.float32)
    known.tabulate(sets.indices)
    looseness = write_bounds(known, rows_of(sets), table)
    gap = table.T - sets @ vectors.astype(float) @ vectors.T
    assert gap.min() >= 0
    assert (gap.max(axis=1) <= looseness).all()
    assert gap.max() <= 4 * 2 * longest**2 / 250


def test_a_large_vocabulary_is_searched_as_exactly_call_after_call():
    cohort = random_cohort(5, patients=200, symptoms=2500, most=40)
    search = NeighbourSearch(cohort.symptoms[cohort.training], cohort.vectors)
    ranked = [search.rank(cohort.symptoms[part], 9) for part in (slice(70), slice(70, None))]
    assert as_records(cohort, np.vstack(ranked)) == brute_force(cohort, 8)


@pytest.mark.parametrize("device", DEVICES)
@given(cohorts, st.integers(1, 9))
def test_the_gpu_s_search_equals_brute_force(device, cohort, k):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dense_search, "CELLS_PER_BLOCK", 300)
        search = DenseSearch(cohort.symptoms[cohort.training], cohort.vectors, device)
    assert as_records(cohort, search.rank(cohort.symptoms, k + 1)) == brute_force(cohort, k)


@given(cohorts, st.integers(2, 7))
def test_shards_change_nothing(cohort, shards):
    parts = np.array_split(np.arange(len(cohort.sets)), shards)
    found = np.concatenate(
        [cohort.index().search(cohort.symptoms[part], cohort.own[part]) for part in parts]
    )
    assert np.array_equal(found, cohort.sample().neighbours)
