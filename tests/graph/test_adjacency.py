import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given

from spkgdiag.common.errors import InputError
from spkgdiag.graph import adjacency
from spkgdiag.graph.index import SymptomIndex
from tests import oracle
from tests.cohorts import cohorts


@given(cohorts)
def test_blocks_make_up_the_adjacency(cohort):
    everyone = range(len(cohort.sets))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(adjacency, "CELLS_PER_BLOCK", 100)
        whole = adjacency.whole_adjacency(SymptomIndex.of(cohort.symptoms), max_gb=1)
    expected = [[oracle.linked(cohort.sets, i, j) for j in everyone] for i in everyone]
    assert whole.toarray().tolist() == expected
    assert whole.nnz == np.sum(expected)


def test_an_adjacency_too_large_is_refused_with_its_size():
    everyone_coughs = SymptomIndex.of(sp.csr_array(np.ones((100_000, 1))))
    with pytest.raises(InputError, match=r"9,999,900,000 entries and would take 50 GB"):
        adjacency.whole_adjacency(everyone_coughs, max_gb=1)
