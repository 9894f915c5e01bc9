import numpy as np
import polars as pl
import pytest
from scipy import stats

from spkgdiag.experiments.label_curve import Draw, sizes_of
from spkgdiag.reporting.label_curve import label_curve
from tests.cohorts import simulated_records

RIGHT = {
    "tuned": [9, 8, 10],
    "without_graph": [8, 8, 8],
    "label_spreading": [5, 4, 3],
    "logistic": [7, 2, 3],
    "naive_bayes": [5, 6, 4],
}


def test_the_baseline_is_the_best_on_average_and_intervals_are_student_s():
    point = {"labels": 4, "labels_a_class": 2, "chosen": False}
    called = pl.DataFrame(
        point | {"key": key, "draw": draw, "calls": ["flu"] * right + ["gout"] * (10 - right)}
        for key, counts in RIGHT.items()
        for draw, right in enumerate(counts)
    )
    table = label_curve("ward", called, pl.DataFrame({"label": "flu", "group": range(10)}))
    assert table.columns[:5] == ["dataset", "method", "labels", "chosen", "accuracy"]
    assert table["accuracy"].to_list() == pytest.approx([0.9, 0.8, 0.5, 0.4])
    best = table.row(2, named=True)
    assert best["key"] == "naive_bayes"
    own = stats.ttest_1samp(np.array(RIGHT["naive_bayes"]) / 10, 0).confidence_interval()
    assert (best["ci_low"], best["ci_high"]) == pytest.approx(own)
    lead = stats.ttest_rel(RIGHT["tuned"], RIGHT["naive_bayes"]).confidence_interval()
    assert best["tuned_lead"] + best["margin"] == pytest.approx(lead.high / 10)


def test_each_step_keeps_every_record_and_the_labels_shown_before():
    training = simulated_records(60)
    sizes = sizes_of(training, [50, 5, 2])
    assert sizes == {2: 6, 5: 15}
    fewer, more = (step["label"] for step in Draw(training, [*sizes.values()], 0).at_random())
    assert (len(fewer), fewer.count(), more.count()) == (60, 6, 15)
    assert (fewer == more).sum() == 6
    assert (more == training["label"]).all()
