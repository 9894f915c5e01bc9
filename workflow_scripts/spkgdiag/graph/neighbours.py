"""Exact search for the most similar linked training patients (Eq. 4, 5), on the CPU.

Patients with one symptom set are searched once, and the inverted index leads to linked sets alone.
A similarity is a sum of a few symptom scores, x_i . x_j = sum over s in S_j of (x_i . v_s) / |S_j|.
Bounds on those scores rule out nearly every candidate, for sixteen queries at a time, and only the
rest are worked out exactly.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import pairwise
from threading import Lock
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from threadpoolctl import ThreadpoolController

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.common.progress import progress
from spkgdiag.graph.bounds import Bounds, write_bounds
from spkgdiag.graph.compiled import compiled
from spkgdiag.graph.index import distinct_sets
from spkgdiag.graph.lanes import LANES, add, load, reaching
from spkgdiag.graph.rows import Numbers, Rows, row, rows_of
from spkgdiag.graph.subgraphs import NOBODY, SHORTEST, TIE_SCALE

QUERIES_PER_BLOCK = 256
MARGIN = 2
"""In the units that similarities are rounded to. It covers that rounding."""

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
        vectors = np.ascontiguousarray(symptom_vectors, np.float32)
        self._bounds, self._lock = Bounds.empty(vectors), Lock()
        sets, set_of = distinct_sets(training_symptoms)
        patients = sp.csr_array((np.ones(len(set_of), bool), (set_of, np.arange(len(set_of)))))
        order = np.lexsort(
            [_likeness(sets), np.diff(sets.indptr)]
        )  # By size, so that loops are even.
        sets, patients = sets[order], patients[order]
        symptoms = rows_of(sets)
        self._candidates = _Candidates(
            symptoms, rows_of(patients), rows_of(sets.T.tocsr()), _scales(symptoms, vectors)
        )

    def rank(self, symptoms: sp.csr_array, places: int, threads: int = 1) -> Integers:
        """Each patient's most similar linked training patients, and the earlier among equals."""
        sets, set_of = distinct_sets(symptoms)
        order = np.argsort(_likeness(sets))
        sets, ranked = sets[order], np.full((len(order), places), NOBODY, np.int32)
        (starts, cells), bounds = rows_of(sets), self._bounds

        def search(first: int, end: int) -> None:
            _rank_linked(
                (starts[first : end + 1], cells), bounds, self._candidates, ranked[first:end]
            )

        # BLAS's own threads would fight ours, and go on spinning against torch's.
        limited = partial(_thread_pools().limit, limits=1, user_api="blas")
        with self._lock, limited(), ThreadPoolExecutor(threads) as pool:
            each = pool.map if len(ranked) > QUERIES_PER_BLOCK else map
            for first, end in pairwise(bounds.portions(sets)):
                bounds.tabulate(cells[starts[first] : starts[end]].astype(int), each)
                cuts = [*range(first, end, QUERIES_PER_BLOCK), end]
                list(progress(each(search, cuts[:-1], cuts[1:]), len(cuts) - 1, "search blocks"))
        return ranked[np.argsort(order)[set_of]]


def _likeness(sets: sp.csr_array) -> Floats:
    """A key that brings together the sets with the commonest symptoms, whose lists are long."""
    commonest = np.argsort(-np.bincount(sets.indices, minlength=sets.shape[1]))[:32]
    bits = np.zeros(sets.shape[1])
    bits[commonest] = 0.5 ** np.arange(len(commonest))
    return np.asarray(sets @ bits)


@compiled()
def _sum(symptoms: Numbers, vectors: Floats, total: Floats) -> None:
    total[:] = 0
    for symptom in symptoms:
        for axis, value in enumerate(vectors[symptom]):
            total[axis] += value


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
def _rank_linked(queries: Rows, bounds: Bounds, candidates: _Candidates, ranked: Integers) -> None:
    vectors = bounds.vectors
    table, sums = np.zeros((len(vectors), LANES), np.float32), np.empty((LANES, vectors.shape[1]))
    for first in range(0, len(ranked), LANES):
        best = ranked[first : first + LANES]
        own, units = (queries[0][first : first + LANES + 1], queries[1]), np.empty(len(best))
        for lane in range(len(best)):
            _sum(row(own, lane), vectors, sums[lane])
            units[lane] = max(np.sqrt(_dot(sums[lane], sums[lane])), SHORTEST) / TIE_SCALE
        looseness, similarities = write_bounds(bounds, own, table), np.full(best.shape, -np.inf)
        for most, lane, candidate in _shortlist(own, table, looseness, units, candidates, best):
            if most >= similarities[lane, -1] - MARGIN:
                total = 0.0
                for symptom in row(candidates.symptoms, candidate):
                    total += _dot(sums[lane], vectors[symptom])
                similarity = np.rint(total * candidates.scales[candidate] / units[lane])
                _admit(
                    row(candidates.patients, candidate), similarity, best[lane], similarities[lane]
                )


@compiled()
def _shortlist(
    queries: Rows,
    table: Floats,
    looseness: Floats,
    units: Floats,
    candidates: _Candidates,
    ranked: Integers,
) -> list[tuple[float, int, int]]:
    """The sets that may enter each lane's ranking, with the most that their similarity can be."""
    symptoms_of, patients_of, with_symptom, scales = candidates
    surest, least = ranked.copy(), np.full(ranked.shape, -np.inf)
    found, needed = [(0.0, 0, 0) for _ in range(0)], np.empty((1, LANES), np.float32)
    for shared in _rarest_first(queries[1][queries[0][0] : queries[0][-1]], with_symptom):
        needed[:] = np.inf
        for lane in range(len(ranked)):
            if shared in row(queries, lane):
                needed[0, lane] = (least[lane, -1] - MARGIN) * units[lane]
        linked = row(with_symptom, shared)
        place, hopeful = _next_hopeful(linked, 0, symptoms_of, scales, table, needed)
        while hopeful:
            candidate, symptoms = int(linked[place]), row(symptoms_of, linked[place])
            for lane in range(len(ranked)):
                if hopeful >> lane & 1:
                    most, scale = 0.0, scales[candidate] / units[lane]
                    for symptom in symptoms:
                        most += table[symptom, lane]
                    found.append((most * scale, lane, candidate))
                    sure = (most - len(symptoms) * looseness[lane]) * scale
                    _admit(row(patients_of, candidate), sure, surest[lane], least[lane])
                    needed[0, lane] = (least[lane, -1] - MARGIN) * units[lane]
            place, hopeful = _next_hopeful(linked, place + 1, symptoms_of, scales, table, needed)
    return sorted([each for each in found if each[0] >= least[each[1], -1] - MARGIN], reverse=True)


@compiled()
def _next_hopeful(
    linked: Numbers, start: int, symptoms_of: Rows, scales: Floats, table: Floats, needed: Floats
) -> tuple[int, int]:
    """The first place from `start` whose set may reach what is `needed`, and a bit for each query
    for which it may. The time goes here."""
    (starts, symptoms), bars = symptoms_of, load(needed, 0)
    for place in range(start, len(linked)):
        candidate = linked[np.uint64(place)]
        cell, end = starts[candidate] + np.uint64(1), starts[candidate + np.uint32(1)]
        most = load(table, symptoms[starts[candidate]])
        while cell < end:
            most = add(most, load(table, symptoms[cell]))
            cell += np.uint64(1)
        hopeful = reaching(most, scales[candidate], bars)
        if hopeful:
            return place, int(hopeful)
    return len(linked), 0


@compiled()
def _rarest_first(symptoms: Numbers, holders: Rows) -> Numbers:
    """Each once. Those who share a rare symptom are few and often similar, which raises the bar
    early."""
    distinct = np.unique(symptoms)
    ordered: Numbers = distinct[np.argsort(holders[0][distinct + 1] - holders[0][distinct])]
    return ordered


@compiled()
def _admit(patients: Numbers, similarity: float, best: Integers, similarities: Floats) -> None:
    """Insert equally similar patients, given in order, into a ranking, unless it has them."""
    for patient in patients:
        place, earliness = len(best), -np.int64(patient)
        while place and (similarity, earliness) > (similarities[place - 1], -best[place - 1]):
            place -= 1
        if place == len(best) or (place and best[place - 1] == patient):
            return
        for lower in range(len(best) - 1, place, -1):
            best[lower], similarities[lower] = best[lower - 1], similarities[lower - 1]
        best[place], similarities[place] = patient, similarity
