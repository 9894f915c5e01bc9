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

import numpy as np
import scipy.sparse as sp
from threadpoolctl import ThreadpoolController

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.common.progress import progress
from spkgdiag.graph.bounds import Bounds
from spkgdiag.graph.index import distinct_sets
from spkgdiag.graph.ranking import Candidates, rank_linked, scales_of
from spkgdiag.graph.rows import rows_of
from spkgdiag.graph.subgraphs import NOBODY

QUERIES_PER_BLOCK = 256

_thread_pools = cache(ThreadpoolController)


class NeighbourSearch:
    """Fitted on the training patients' symptoms; neighbours are positions among them."""

    def __init__(self, training_symptoms: sp.csr_array, symptom_vectors: Floats) -> None:
        vectors = np.ascontiguousarray(symptom_vectors, np.float32)
        self._bounds, self._lock = Bounds.empty(vectors), Lock()
        sets, set_of = distinct_sets(training_symptoms)
        patients = sp.csr_array((np.ones(len(set_of), bool), (set_of, np.arange(len(set_of)))))
        # By size, so that the processor can foresee how long each loop is.
        order = np.lexsort([_likeness(sets), np.diff(sets.indptr)])
        sets, patients = sets[order], patients[order]
        symptoms = rows_of(sets)
        self._candidates = Candidates(
            symptoms, rows_of(patients), rows_of(sets.T.tocsr()), scales_of(symptoms, vectors)
        )

    def rank(self, symptoms: sp.csr_array, places: int, threads: int = 1) -> Integers:
        """Each patient's most similar linked training patients, and the earlier among equals."""
        sets, set_of = distinct_sets(symptoms)
        order = np.argsort(_likeness(sets))
        sets, ranked = sets[order], np.full((len(order), places), NOBODY, np.int32)
        (starts, cells), bounds = rows_of(sets), self._bounds

        def search(first: int, end: int) -> None:
            queries = starts[first : end + 1], cells
            rank_linked(queries, bounds, self._candidates, ranked[first:end])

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
