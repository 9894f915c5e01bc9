from itertools import compress

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from spkgdiag.records.findings import incidence, vocabulary
from spkgdiag.records.marks import ASKED, FIRST, SECOND, STATUS_MARKS, VOLUNTEERED, mark, numbered
from spkgdiag.records.schema import FINDINGS, SOURCES, STATUSES, finding

findings = st.builds(finding, *map(st.sampled_from, (["咳嗽", "fever", "ho"], STATUSES, SOURCES)))


@given(
    st.lists(st.lists(findings, max_size=6), min_size=1, max_size=6),
    st.sampled_from(STATUSES),
    st.sampled_from([SOURCES, ["explicit"]]),
)
def test_the_last_word_on_a_symptom_counts(records, status, sources):
    series = pl.Series(records, dtype=FINDINGS)
    symptoms = vocabulary(series)
    assert symptoms == sorted({f["symptom"] for record in records for f in record})
    last = [{f["symptom"]: f["status"] for f in r if f["source"] in sources} for r in records]
    expected = [[words.get(symptom) == status for symptom in symptoms] for words in last]
    assert incidence(series, symptoms, status, sources).toarray().tolist() == expected


@given(st.lists(st.lists(findings, max_size=6), min_size=1, max_size=6))
def test_marks_hold_the_last_status_and_every_source(records):
    numbers = {"ho": 0}
    marks = mark(pl.Series(records, dtype=FINDINGS), numbers).toarray()
    for record, row in zip(records, marks, strict=True):
        for symptom, column in numbers.items():
            said = [(f["status"], f["source"]) for f in record if f["symptom"] == symptom]
            expected = STATUS_MARKS[said[-1][0]] if said else 0
            expected += VOLUNTEERED * (("present", "explicit") in said)
            expected += ASKED * any(source == "implicit" for _, source in said)
            assert row[column] & ~np.uint8(FIRST) == expected


@given(st.lists(st.lists(findings, max_size=6), min_size=1, max_size=6))
def test_marks_hold_which_present_symptoms_came_up_first(records):
    names = ["ho", "fever", "咳嗽"]
    marks = mark(pl.Series(records, dtype=FINDINGS), numbered(names)).toarray()
    for record, row in zip(records, marks, strict=True):
        last = {f["symptom"]: f["status"] for f in record}
        present = [symptom for symptom, status in last.items() if status == "present"]
        assert [*compress(names, row & FIRST), *compress(names, row & SECOND)] == present[:2]
