import numpy as np
import polars as pl
import pytest

from spkgdiag.models.svm import svm_scores
from spkgdiag.records.schema import FINDINGS, SOURCES, STATUSES, finding


@pytest.mark.parametrize("classes", [2, 3])
def test_only_the_whole_record_shows_implicit_findings(classes):
    labels, training = np.arange(60) % classes, np.arange(60) < 48
    rows = [[finding("cough"), finding("fever", STATUSES[label], "implicit")] for label in labels]
    findings = pl.Series(rows, dtype=FINDINGS)

    def accuracy(sources):
        scores = svm_scores(findings, sources, training, labels[training], [0, 1])
        assert scores.shape == (2, 12, classes)
        return (scores.argmax(2) == labels[~training]).mean()

    assert accuracy(SOURCES) == 1
    assert accuracy(["explicit"]) == pytest.approx(1 / classes)
