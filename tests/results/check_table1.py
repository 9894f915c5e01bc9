"""Checks on a built results/table1.csv. CI names this file; `./run test` doesn't collect it."""

import polars as pl
import pytest

from tests.cohorts import ROOT

BENCHMARKS = ["MZ-4", "MZ-10", "Dxy", "Synthetic"]


@pytest.fixture(scope="module")
def measured():
    return pl.read_csv(ROOT / "results/table1.csv").filter(source="measured")


def test_each_cell_is_the_mean_of_five_seeds(measured):
    metrics = pl.read_csv(ROOT / "results/metrics.csv")
    for row in measured.iter_rows(named=True):
        for dataset in BENCHMARKS:
            seeds = metrics.filter(method=row["method"], dataset=dataset)["accuracy"]
            assert (len(seeds), seeds.mean()) == (5, pytest.approx(row[dataset], abs=1e-4))


@pytest.mark.parametrize(
    ("dataset", "plain_pyg", "noise"),
    [
        ("MZ-4", 0.686, 0.03),
        ("MZ-10", 0.528, 0.03),
        ("Dxy", 0.762, 0.055),
        ("Synthetic", 0.593, 0.03),
    ],
)
def test_the_paper_recipe_agrees_with_the_plain_baseline(measured, dataset, plain_pyg, noise):
    ours = measured.filter(method="SPKGDiag (paper recipe)")[dataset].item()
    assert ours == pytest.approx(plain_pyg, abs=noise)
