import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spkgdiag.features.extras import extra_terms, fit_scales
from spkgdiag.records.numbers import notations


def column(cells):
    return pl.Series([[f"x={cell}"] for cell in cells])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["36,6", "37.2", "39", "??"], [36.6, 37.2, 39, None]),
        (["950", "1,200", "875", "1.050,5"], [950, 1200, 875, 1050.5]),
        (["1,020", "1,005", "1", "1,03"], [1.02, 1.005, 1, 1.03]),
        (["98%", "91 %", "<90%", "95", "3 months"], [98, 91, 90, 95, None]),
        (["37°c", "38,5 °c", "−1 c", "1e2", "inf"], [37, 38.5, -1, 100, None]),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, values):
    assert list(map(notations({"x": cells})["x"].read, cells)) == values


@pytest.mark.parametrize(
    "cells",
    [["0", "1"], ["007", "012", "120"], ["0-17", "18-64", "65+"], ["1", "2", "3", "a", "b", "c"]],
)
def test_flags_codes_and_bands_stay_categories(cells):
    assert notations({"x": cells}) == {}


@given(
    st.lists(st.integers(-500, 500), min_size=3, max_size=60, unique=True), st.integers(-900, 900)
)
def test_the_ramps_add_up_to_the_number_within_training_s_range(training, value):
    (scale,) = fit_scales(column(training))
    assert scale.knots[0] <= min(training) < scale.knots[0] + 10
    assert scale.knots[-1] >= max(training) > scale.knots[-1] - 10
    (ramps,) = extra_terms(column([value]), [scale]).counts.toarray()
    sides = [1 if ">" in name else -1 for name in scale.names]
    rebuilt = scale.median + ramps @ (sides * np.diff(scale.knots))
    assert rebuilt == pytest.approx(np.clip(value, scale.knots[0], scale.knots[-1]), abs=1e-3)


def test_no_knot_is_one_patient_s_long_number():
    phones = np.random.default_rng(0).integers(5_550_000_000, 5_559_999_999, 40).tolist()
    assert not {*fit_scales(column(phones))[0].knots} & {*phones}
