"""The neighbour search's compiled loops: shortlist by bounds, then rank the shortlist exactly."""

from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.graph.bounds import Bounds, write_bounds
from spkgdiag.graph.compiled import compiled
from spkgdiag.graph.lanes import LANES, add, load, reaching
from spkgdiag.graph.rows import Numbers, Rows, row
from spkgdiag.graph.subgraphs import SHORTEST, TIE_SCALE

MARGIN = 2
"""In the units that similarities are rounded to. It covers that rounding."""


class Candidates(NamedTuple):
    """The training patients' distinct sets."""

    symptoms: Rows
    patients: Rows
    with_symptom: Rows
    scales: Floats
    """One over the length of each set's sum."""


@compiled()
def rank_linked(queries: Rows, bounds: Bounds, candidates: Candidates, ranked: Integers) -> None:
    vectors, (symptoms_of, patients_of, _, scales) = bounds.vectors, candidates
    table, sums = np.zeros((len(vectors), LANES), np.float32), np.empty((LANES, vectors.shape[1]))
    for first in range(0, len(ranked), LANES):
        own = queries[0][first : first + LANES + 1], queries[1]
        best = ranked[first : first + LANES]
        units, similarities = np.empty(len(best)), np.full(best.shape, -np.inf)
        for lane in range(len(best)):
            units[lane] = _sum(row(own, lane), vectors, sums[lane]) / TIE_SCALE
        looseness = write_bounds(bounds, own, table)
        shortlist = _shortlist(own, table, looseness, units, candidates, best.copy())
        while shortlist:
            minus_most, lane, candidate = heappop(shortlist)
            if -minus_most >= similarities[lane, -1] - MARGIN:
                total = 0.0
                for symptom in row(symptoms_of, candidate):
                    total += _dot(sums[lane], vectors[symptom])
                similarity = np.rint(total * scales[candidate] / units[lane])
                _admit(row(patients_of, candidate), similarity, best[lane], similarities[lane])


@compiled()
def scales_of(sets: Rows, vectors: Floats) -> Floats:
    scales, total = np.empty(len(sets[0]) - 1), np.empty(vectors.shape[1])
    for number in range(len(scales)):
        scales[number] = 1 / _sum(row(sets, number), vectors, total)
    return scales


@compiled()
def _shortlist(
    queries: Rows,
    table: Floats,
    looseness: Floats,
    units: Floats,
    candidates: Candidates,
    surest: Integers,
) -> list[tuple[float, int, int]]:
    """A heap of the sets that may enter each lane's ranking, by the most that their similarity can
    be. The bar comes from a ranking, `surest`, by the least that it can be."""
    symptoms_of, patients_of, with_symptom, scales = candidates
    least, needed = np.full(surest.shape, -np.inf), np.empty((1, LANES), np.float32)
    found = [(0.0, 0, 0)][:0]
    for shared in _rarest_first(queries[1][queries[0][0] : queries[0][-1]], with_symptom):
        needed[:] = np.inf
        for lane in range(len(surest)):
            if shared in row(queries, lane):
                needed[0, lane] = (least[lane, -1] - MARGIN) * units[lane]
        linked = row(with_symptom, shared)
        place, hopeful = _next_hopeful(linked, 0, symptoms_of, scales, table, needed)
        while hopeful:
            candidate, symptoms = int(linked[place]), row(symptoms_of, linked[place])
            for lane in range(len(surest)):
                if hopeful >> lane & 1:
                    most, scale = 0.0, scales[candidate] / units[lane]
                    for symptom in symptoms:
                        most += table[symptom, lane]
                    found.append((-most * scale, lane, candidate))
                    sure = (most - len(symptoms) * looseness[lane]) * scale
                    _admit(row(patients_of, candidate), sure, surest[lane], least[lane])
                    needed[0, lane] = (least[lane, -1] - MARGIN) * units[lane]
            place, hopeful = _next_hopeful(linked, place + 1, symptoms_of, scales, table, needed)
    heap = found[:0]
    for each in found:
        if -each[0] >= least[each[1], -1] - MARGIN:
            heappush(heap, each)
    return heap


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
    early. Numba's own sort would take seconds to compile."""
    ordered, count = symptoms.copy(), 0
    for symptom in symptoms:
        if symptom not in ordered[:count]:
            place, size = count, len(row(holders, symptom))
            while place and len(row(holders, ordered[place - 1])) > size:
                ordered[place] = ordered[place - 1]
                place -= 1
            ordered[place], count = symptom, count + 1
    return ordered[:count]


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


@compiled()
def _sum(symptoms: Numbers, vectors: Floats, total: Floats) -> float:
    """Into `total`, whose length it gives."""
    total[:] = 0
    for symptom in symptoms:
        for axis, value in enumerate(vectors[symptom]):
            total[axis] += value
    return max(float(np.sqrt(_dot(total, total))), SHORTEST)


@compiled(fastmath={"reassoc", "contract"})
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for axis in range(len(first)):
        total += first[axis] * second[axis]
    return total
