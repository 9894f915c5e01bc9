"""Exact search for the most similar linked training patients (Eq. 4, 5), on the CPU.

Patients with one symptom set are searched once, and the inverted index leads to linked sets alone.
A similarity is a sum of a few symptom scores, x_i . x_j = sum over s in S_j of (x_i . v_s) / |S_j|.
Bounds on those scores rule out nearly every candidate, and only the rest are worked out exactly.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from threadpoolctl import ThreadpoolController

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.common.progress import progress
from spkgdiag.graph.bounds import Bounds
from spkgdiag.graph.compiled import compiled
from spkgdiag.graph.index import distinct_sets
from spkgdiag.graph.rows import Numbers, Rows, row, rows_of
from spkgdiag.graph.subgraphs import NOBODY, SHORTEST, TIE_SCALE

SCORES_PER_BLOCK = 2**22

_thread_pools = cache(ThreadpoolController)


class _Candidates(NamedTuple):
    """The training patients' distinct sets."""

    symptoms: Rows
    patients: Rows
    with_symptom: Rows
    scales: Floats
    """One over the length of each set's sum."""


class NeighbourSearch:
    """Fitted on the training patients' symptoms; neighbours are positions among them."""

    def __init__(self, training_symptoms: sp.csr_array, symptom_vectors: Floats) -> None:
        self._vectors = vectors = np.ascontiguousarray(symptom_vectors, np.float32)
        self._longest = float(np.sqrt(np.einsum("sw,sw->s", vectors, vectors).max(initial=0)))
        sets, set_of = distinct_sets(training_symptoms)
        patients = sp.csr_array((np.ones(len(set_of), bool), (set_of, np.arange(len(set_of)))))
        order = _scanning_order(sets)
        sets, patients = sets[order], patients[order]
        symptoms = rows_of(sets)
        self._candidates = _Candidates(
            symptoms, rows_of(patients), rows_of(sets.T.tocsr()), _scales(symptoms, vectors)
        )

    def rank(self, symptoms: sp.csr_array, places: int, threads: int = 1) -> Integers:
        """Each patient's most similar linked training patients, and the earlier among equals."""
        sets, set_of = distinct_sets(symptoms)
        height = max(1, SCORES_PER_BLOCK // max(1, len(self._vectors)))
        ceilings = Bounds(self._vectors, sets)
        ranked = np.full((sets.shape[0], places), NOBODY, np.int32)

        def search(start: int) -> None:
            block = slice(start, start + height)
            queries = sets[block] if height < len(ranked) else sets
            sums = _sums(rows_of(queries), self._vectors)
            bounds = ceilings.of(queries, self._longest)
            given = rows_of(queries), sums, bounds, self._vectors, self._candidates
            _rank_linked(*given, ranked[block])

        starts = range(0, len(ranked), height)
        # BLAS's own threads would fight ours, and go on spinning against torch's.
        with _thread_pools().limit(limits=1, user_api="blas"):
            if len(starts) == 1:
                search(0)
            else:
                with ThreadPoolExecutor(threads) as pool:
                    list(progress(pool.map(search, starts), len(starts), "search blocks"))
        return ranked[set_of]


def _scanning_order(sets: sp.csr_array) -> Integers:
    """By size, so that loops are predictable, then by the commonest symptoms, so that their long
    lists of sets lie together in memory."""
    commonest = np.argsort(-np.bincount(sets.indices, minlength=sets.shape[1]))[:32]
    bits = np.zeros(sets.shape[1])
    bits[commonest] = 0.5 ** np.arange(len(commonest))
    return np.lexsort([sets @ bits, np.diff(sets.indptr)])


@compiled()
def _sum(symptoms: Numbers, vectors: Floats, total: Floats) -> None:
    total[:] = 0
    for symptom in symptoms:
        for axis, value in enumerate(vectors[symptom]):
            total[axis] += value


@compiled()
def _sums(sets: Rows, vectors: Floats) -> Floats:
    sums = np.empty((len(sets[0]) - 1, vectors.shape[1]))
    for number, total in enumerate(sums):
        _sum(row(sets, number), vectors, total)
    return sums


@compiled()
def _scales(sets: Rows, vectors: Floats) -> Floats:
    scales, total = np.empty(len(sets[0]) - 1), np.empty(vectors.shape[1])
    for number in range(len(scales)):
        _sum(row(sets, number), vectors, total)
        scales[number] = 1 / max(np.sqrt(_dot(total, total)), SHORTEST)
    return scales


@compiled(fastmath={"reassoc", "contract"})
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for axis in range(len(first)):
        total += first[axis] * second[axis]
    return total


@compiled()
def _rank_linked(
    queries: Rows,
    sums: Floats,
    ceilings: Floats,
    vectors: Floats,
    candidates: _Candidates,
    ranked: Integers,
) -> None:
    symptoms_of, patients_of, with_symptom, scales = candidates
    weighed_for, scored_for = (
        np.full(len(scales), -1, np.int32),
        np.full(len(vectors), -1, np.int32),
    )
    scores, similarities = np.empty(len(vectors)), np.empty(ranked.shape[1])
    for query in range(len(ranked)):
        own, ceiling, best = sums[query], ceilings[query], ranked[query]
        unit = max(np.sqrt(_dot(own, own)), SHORTEST) / TIE_SCALE
        similarities[:] = -np.inf
        for shared in _rarest_first(row(queries, query), with_symptom):
            linked, place = row(with_symptom, shared), -1
            while True:
                needed = (similarities[-1] - 1) * unit
                place = _next_hopeful(linked, place + 1, symptoms_of, scales, ceiling, needed)
                if place == len(linked):
                    break
                candidate, total = linked[place], 0.0
                if weighed_for[candidate] == query:
                    continue
                weighed_for[candidate] = query
                for symptom in row(symptoms_of, candidate):
                    if scored_for[symptom] != query:
                        scored_for[symptom], scores[symptom] = query, _dot(own, vectors[symptom])
                    total += scores[symptom]
                similarity = np.rint(total * scales[candidate] / unit)
                _admit(row(patients_of, candidate), similarity, best, similarities)


@compiled()
def _next_hopeful(
    linked: Numbers, start: int, symptoms_of: Rows, scales: Floats, ceiling: Floats, needed: float
) -> int:
    """The first place from `start` whose set may reach what is `needed`. The time goes here."""
    bounds, symptoms = symptoms_of
    for place in range(start, len(linked)):
        candidate = linked[np.uint64(place)]
        cell, end, most = bounds[candidate], bounds[candidate + np.uint32(1)], np.float32(0)
        while cell < end:
            most += ceiling[symptoms[cell]]
            cell += np.uint64(1)
        if most * scales[candidate] >= needed:
            return place
    return len(linked)


@compiled()
def _rarest_first(symptoms: Numbers, holders: Rows) -> Numbers:
    """Those who share a rare symptom are few and often similar, which raises the bar early."""
    ordered = symptoms.copy()
    for end, symptom in enumerate(symptoms):
        place, count = end, len(row(holders, symptom))
        while place and len(row(holders, ordered[place - 1])) > count:
            ordered[place] = ordered[place - 1]
            place -= 1
        ordered[place] = symptom
    return ordered


@compiled()
def _admit(patients: Numbers, similarity: float, best: Integers, similarities: Floats) -> None:
    """Insert equally similar patients, given in order, into a ranking."""
    for patient in patients:
        place, earliness = len(best), -np.int64(patient)
        while place and (similarity, earliness) > (similarities[place - 1], -best[place - 1]):
            place -= 1
        if place == len(best):
            return
        for lower in range(len(best) - 1, place, -1):
            best[lower], similarities[lower] = best[lower - 1], similarities[lower - 1]
        best[place], similarities[place] = patient, similarity
