import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from spkgdiag.records.findings import incidence, vocabulary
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
