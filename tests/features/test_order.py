from itertools import permutations

import pytest

from spkgdiag.features.settings import TokenSettings
from spkgdiag.features.tokens import TokenSpace
from spkgdiag.records.schema import finding, record_table

PAIRS = list(permutations(["cough", "fever", "rash"], 2))


@pytest.mark.parametrize(
    ("lists", "curated", "is_read"),
    [(PAIRS, False, True), (PAIRS, True, False), (list(map(sorted, PAIRS)), False, False)],
)
def test_only_a_real_order_is_an_input(lists, curated, is_read):
    rows = [{"findings": list(map(finding, own)), "curated": curated} for own in lists]
    space, _ = TokenSpace.fit(record_table(rows), TokenSettings(identity=True, order=True))
    assert ("first:cough" in space) == is_read
