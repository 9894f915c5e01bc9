import polars as pl

from spkgdiag.reporting.tables import table1


def test_table1_has_seed_means_and_every_published_row():
    seeds = {"dataset": ["Dxy", "Dxy", "MZ-4"], "accuracy": [0.5, 0.75, 0.25]}
    table = table1(pl.DataFrame({"method": "SVM-exp", "setting": "few", **seeds}))
    assert table.columns == ["method", "source", "setting", "MZ-4", "MZ-10", "Dxy", "Synthetic"]
    assert table.filter(source="measured").rows() == [
        ("SVM-exp", "measured", "few", 0.25, None, 0.625, None)
    ]
    assert len(table.filter(source="published")) == 18
    assert table.row(-1) == ("SPKGDiag", "published", "whole record", 0.782, 0.677, 0.874, 0.828)
