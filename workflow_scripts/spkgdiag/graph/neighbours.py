"""Exact search for the most similar linked training patients (Eq. 4, 5).

Patients with one symptom set are searched once. A similarity is a sum of a few symptom scores,
x_i . x_j = sum over s in S_j of (x_i . v_s) / |S_j|, so a pair never costs the vector width, and
the inverted index leads to linked patients alone.
"""

from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import scipy.sparse as sp
from threadpoolctl import threadpool_limits

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.common.progress import progress
from spkgdiag.graph.index import SymptomIndex, distinct_sets

NOBODY = -1
"""Fills the places of a patient who has fewer than k linked patients."""

TIE_SCALE = 1e6
"""Similarities are compared at six decimals, so that float noise doesn't break a tie."""

SETS_PER_BLOCK = 512

Rows = tuple[Integers, Integers]


def rows_of(matrix: sp.csr_array) -> Rows:
    """A CSR pattern as the kernels take it: one integer type, so that each compiles once."""
    return matrix.indptr.astype(np.int64, copy=False), matrix.indices.astype(np.int32, copy=False)


class NeighbourSearch:
    """Fitted on the training patients' symptoms; neighbours are positions among them."""

    def __init__(self, training_symptoms: sp.csr_array, symptom_vectors: Floats) -> None:
        self._vectors = symptom_vectors.astype(np.float64)
        sets, set_of = distinct_sets(training_symptoms)
        patients = np.arange(len(set_of))
        members = sp.csr_array((np.ones(len(set_of), bool), (set_of, patients)))
        self._members = rows_of(members)
        self._symptoms, self._sets = rows_of(sets), rows_of(SymptomIndex.of(sets).patients)
        self._scales = np.concatenate([_inverse_norms(b @ self._vectors) for b in _blocks(sets)])

    def nearest(self, symptoms: sp.csr_array, own: Integers, k: int, threads: int = 1) -> Integers:
        """Each patient's k neighbours, the most similar first, and the earlier among equals.

        `own` is each patient's position among the training patients, or NOBODY.
        """
        sets, set_of = distinct_sets(symptoms)
        blocks = _blocks(sets)
        with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
            searches = pool.map(lambda block: self._rank(block, k + 1), blocks)
            ranked = np.concatenate(list(progress(searches, len(blocks), "search blocks")))[set_of]
        oneself_last = np.argsort(ranked == own[:, None], axis=1, kind="stable")
        return np.take_along_axis(ranked, oneself_last[:, :k], axis=1)

    def _rank(self, sets: sp.csr_array, places: int) -> Integers:
        sums = sets @ self._vectors
        scores = (sums * _inverse_norms(sums)[:, None]) @ self._vectors.T
        ranked = np.full((len(sums), places), NOBODY, np.int32)
        training = self._sets, self._symptoms, self._members, self._scales
        _rank_linked(rows_of(sets), scores, *training, ranked)
        return ranked


def _blocks(sets: sp.csr_array) -> list[sp.csr_array]:
    starts = range(0, sets.shape[0], SETS_PER_BLOCK)
    return [sets[start : start + SETS_PER_BLOCK] for start in starts]


def _inverse_norms(vectors: Floats) -> Floats:
    inverses: Floats = 1 / np.linalg.norm(vectors, axis=1).clip(min=1e-12)
    return inverses


@numba.njit(cache=True, nogil=True)
def _rank_linked(
    queries: Rows,
    scores: Floats,
    sets_with: Rows,
    symptoms_of: Rows,
    members_of: Rows,
    scales: Floats,
    ranked: Integers,
) -> None:
    visited_by = np.full(len(scales), NOBODY)
    similarities = np.empty(ranked.shape[1])
    for query in range(len(ranked)):
        similarities[:] = -np.inf
        score, best = scores[query], ranked[query]
        for shared in row(queries, query):
            for candidate in row(sets_with, shared):
                if visited_by[candidate] == query:
                    continue
                visited_by[candidate] = query
                total = 0.0
                for cell in range(symptoms_of[0][candidate], symptoms_of[0][candidate + 1]):
                    total += score[symptoms_of[1][cell]]
                similarity = np.rint(total * scales[candidate] * TIE_SCALE)
                if similarity >= similarities[-1]:
                    _admit(row(members_of, candidate), similarity, best, similarities)


@numba.njit(cache=True, nogil=True)
def _admit(patients: Integers, similarity: float, best: Integers, similarities: Floats) -> None:
    """Insert equally similar patients, given in order, into a ranking."""
    for patient in patients:
        place = len(best)
        while place and (similarity, -patient) > (similarities[place - 1], -best[place - 1]):
            place -= 1
        if place == len(best):
            return
        for lower in range(len(best) - 1, place, -1):
            best[lower], similarities[lower] = best[lower - 1], similarities[lower - 1]
        best[place], similarities[place] = patient, similarity


@numba.njit(cache=True, nogil=True)
def row(rows: Rows, number: int) -> Integers:
    return rows[1][rows[0][number] : rows[0][number + 1]]
