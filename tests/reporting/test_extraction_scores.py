import polars as pl
import pytest

from spkgdiag.records.schema import FINDINGS, finding
from spkgdiag.reporting.extraction_scores import extraction_scores


def series(*records):
    return pl.Series(records, dtype=FINDINGS)


def test_scores_use_the_last_status_and_skip_records_without_annotations():
    found = series([finding("a"), finding("b"), finding("c")], [finding("a")], [])
    annotated = series(
        [finding("a"), finding("b"), finding("b", "absent")], None, [finding("c")] * 2
    )
    assert extraction_scores(found, annotated).rows() == [
        ("symptom", *[pytest.approx(2 / 3)] * 3, 2),
        ("symptom and status", *[pytest.approx(1 / 3)] * 3, 2),
    ]


def test_precision_and_recall_are_not_swapped():
    scores = extraction_scores(series([finding("a")]), series([finding("a"), finding("b")]))
    assert scores.select("precision", "recall").row(0) == (1, 0.5)


def test_nothing_found_scores_zero():
    assert extraction_scores(series([]), series([finding("a")]))["f1"].to_list() == [0, 0]
