from datetime import datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from spkgdiag.records.history import with_earlier_diagnoses, with_earlier_findings
from spkgdiag.records.schema import finding, record_table

contents = st.fixed_dictionaries(
    {
        "label": st.sampled_from(["flu", "uti", None]),
        "other_labels": st.sampled_from([[], ["gout"]]),
        "findings": st.lists(
            st.builds(finding, st.sampled_from("ab"), st.sampled_from(["present", "absent"])),
            max_size=3,
        ),
    }
)
moments = st.builds(
    lambda day, hour: datetime(2024, 1, 1, hour) + timedelta(day),
    st.sampled_from([0, 1, 30, 31, 400]),
    st.sampled_from([0, 23]),
)
visit = st.builds(
    lambda own, patient, date: own | {"patient": patient, "date": date, "extras": ["sex=f"]},
    contents,
    st.sampled_from(["p", "P", "q", None]),
    moments | st.none(),
)
visits = st.lists(visit, min_size=1, max_size=9)


def extras(rows):
    records = with_earlier_findings(with_earlier_diagnoses(record_table(rows)))
    return records["extras"].to_list()


def precedes(other, own):
    if None in (own["patient"], own["date"], other["patient"], other["date"]):
        return False
    return other["patient"].lower() == own["patient"].lower() and days(other, own) > 0


def days(other, own):
    return (own["date"].date() - other["date"].date()).days


@given(visits, st.data())
def test_nothing_of_a_visit_s_own_label_or_of_a_later_visit_reaches_it(rows, data):
    own = rows[0]
    changed = [row if precedes(row, own) else row | data.draw(contents) for row in rows]
    later = [row for row in data.draw(visits) if not precedes(row, own)]
    assert extras(changed + later)[0] == extras(rows)[0]


@given(visits)
def test_a_visit_gets_all_that_came_before(rows):
    for own, found in zip(rows, extras(rows), strict=True):
        latest = {}
        for row in sorted((r for r in rows if precedes(r, own)), key=lambda r: r["date"]):
            said = {f["symptom"]: f["status"] for f in row["findings"]}
            items = [f"diagnosis={name}" for name in (row["label"], *row["other_labels"]) if name]
            items += [f"finding={name}" for name, status in said.items() if status == "present"]
            latest |= dict.fromkeys(items, "recent" if days(row, own) <= 30 else "earlier")
        assert sorted(found) == sorted(["sex=f", *(f"{w} {item}" for item, w in latest.items())])


def test_only_the_last_ten_visits_count():
    days = [datetime(2000 + n, 1, 1) for n in range(12)]
    rows = [{"patient": "p", "date": day, "label": str(day.year)} for day in days]
    assert extras(rows)[-1] == [f"earlier diagnosis={year}" for year in range(2001, 2011)]
