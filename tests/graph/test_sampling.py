import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spkgdiag.graph.induced import induced_edges
from spkgdiag.graph.rows import rows_of
from spkgdiag.graph.subgraphs import NOBODY
from tests import oracle
from tests.cohorts import Cohort, cohorts, dxy_cohort, needs_mirror, random_cohort


def assert_equals_oracle(cohort, k, hops):
    sampled, records = cohort.sample(k, hops), np.flatnonzero(cohort.training)
    x = oracle.patient_vectors(cohort.sets, cohort.vectors)
    nearest = oracle.neighbours(cohort.sets, x, cohort.training, k)
    assert [records[row[row != NOBODY]].tolist() for row in sampled.neighbours] == nearest
    symptoms = cohort.symptoms
    for i in range(len(x)):
        nodes, members = oracle.subgraph(nearest, i, hops), sampled.members[[i]]
        weights = oracle.edge_weights(cohort.sets, nodes)
        assert records[members.indices].tolist() == nodes[1:]
        assert members.data == pytest.approx([weights.get((i, j), 0) for j in nodes[1:]])
        edges = induced_edges(members, symptoms[[i]], rows_of(symptoms[cohort.training]))
        assert sorted((nodes[a], nodes[b]) for a, b in edges.T) == sorted(weights)


@given(cohorts, st.integers(1, 9), st.integers(1, 4))
def test_random_graphs_equal_the_equations(cohort, k, hops):
    assert_equals_oracle(cohort, k, hops)


def test_subgraphs_wider_than_a_machine_word():
    cohort = random_cohort(1, patients=130, symptoms=40, most=6)
    assert np.diff(cohort.sample(12, 3).members.indptr).max() > 64
    assert_equals_oracle(cohort, 12, 3)


@needs_mirror
def test_dxy_equals_the_equations():
    assert_equals_oracle(dxy_cohort(), 8, 2)


def test_the_earlier_record_wins_a_tie_despite_float_noise():
    vectors = np.array([[1, 0], [0, 1], [1e-9, 1]])
    cohort = Cohort([{0, 1}, {0, 2}, {0, 1}, {0}], vectors, np.array([True, True, True, False]))
    assert cohort.sample(k=3).neighbours[3].tolist() == [0, 1, 2]


def test_a_similar_patient_who_shares_no_symptom_is_no_neighbour():
    vectors = np.array([[1, 0], [1, 0.01], [-1, 1]])
    cohort = Cohort([{1}, {0, 2}, {0}], vectors, np.array([True, True, False]))
    assert cohort.sample(k=2).neighbours[2].tolist() == [1, NOBODY]
