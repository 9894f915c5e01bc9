import polars as pl
import pytest

from spkgdiag.reporting.calibration import calibration_table


def test_the_table_by_hand():
    assessed = pl.DataFrame(
        {
            "dataset": "d",
            "confidence": [1.0, 0.9, 0.55, 0.55],
            "right": [True, False, True, True],
            "covered": [True, True, True, False],
            "set_size": [1, 2, 3, 0],
            "unfamiliar": [False, False, False, True],
            "top": [0.5, 0.4, 0.05, None],
            "random": [0.9, 0.8, 0.45, None],
        }
    )
    assert calibration_table(assessed).row(0)[1:] == pytest.approx(
        (0.45, 0.75, 2, 0.5, 0.1, 4, 0.25)
    )
