"""Checks on a built results/table1.csv. CI names this file; `./run test` doesn't collect it."""

import polars as pl
import pytest
import yaml

from tests.cohorts import ROOT

BENCHMARKS = ["MZ-4", "MZ-10", "Dxy", "Synthetic"]


@pytest.fixture(scope="module")
def measured():
    return pl.read_csv(ROOT / "results/table1.csv").filter(source="measured")


def test_each_cell_is_the_mean_over_the_seeds(measured):
    metrics = pl.read_csv(ROOT / "results/metrics.csv")
    count = len(yaml.safe_load((ROOT / "results/config.yaml").read_text())["seeds"])
    for row in measured.iter_rows(named=True):
        for dataset in BENCHMARKS:
            seeds = metrics.filter(method=row["method"], dataset=dataset)["accuracy"]
            assert (len(seeds), seeds.mean()) == (count, pytest.approx(row[dataset], abs=1e-4))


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


def test_asking_beats_the_complaint_alone_and_fills_its_row(measured):
    inquiry = pl.read_csv(
        ROOT / "results/inquiry.csv", schema_overrides={"max_questions": pl.String}
    )
    row = measured.filter(setting="asks questions").row(0, named=True)
    for dataset in BENCHMARKS:
        opening, *_, asked, whole = inquiry.filter(dataset=dataset)["accuracy"]
        assert opening < asked == pytest.approx(row[dataset], abs=1e-4)
        assert asked > whole - 0.035


def test_five_labels_a_class_go_much_further_than_with_a_baseline():
    curve = pl.read_csv(ROOT / "results/label_curve.csv").filter(labels_a_class=5, chosen=False)
    leads = curve.filter(method="Best supervised baseline")
    assert leads["dataset"].to_list() == BENCHMARKS
    assert leads["tuned_lead"].mean() > 0.07


def test_the_saved_models_are_calibrated():
    large = pl.read_csv(ROOT / "results/calibration.csv").filter(pl.col("n_test") > 500)
    assert large["dataset"].to_list() == ["MZ-10", "Synthetic"]
    assert large["ece"].max() <= 0.05
    assert large["coverage"].to_list() == pytest.approx([0.9, 0.9], abs=0.025)
