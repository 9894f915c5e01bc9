import json

import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest
from sklearn.metrics import f1_score

from spkgdiag.cli import spread_lists
from tests.command import spkgdiag
from tests.diagnosis.ward import visits

pytestmark = pytest.mark.xdist_group("diagnosis")


@pytest.fixture(scope="module")
def month():
    odd = {"patient": ["x", "y"], "symptoms": ["rash", "no rash"], "sex": ["<b>x</b>", None]}
    strangers = pl.DataFrame(odd | {"diagnosis": ["<i>Scabies</i>", "Flu"]})
    return pl.concat([visits(150, seed=1), strangers], how="diagonal")


def test_the_scores_are_those_of_predict_s_answers(ward, ward_folder, month, tmp_path):
    month.with_columns(pl.col("diagnosis").str.to_uppercase()).write_csv(tmp_path / "new.csv")
    options = "--by", "sex", "pulse", "--json"
    scores = json.loads(spkgdiag(tmp_path, "evaluate", ward_folder, "new.csv", *options).stdout)
    answers, truth = (
        list(ward.predict_file(tmp_path / "new.csv")),
        month["diagnosis"].str.split("; "),
    )
    mains, ranks = truth.list.first(), [[d.disease for d in each.diagnoses] for each in answers]
    calls = [own[0] if own else "" for own in ranks]
    right = (mains == pl.Series(calls)).to_numpy()
    fives = [sorted(each.diagnoses, key=lambda d: -d.among)[:5] for each in answers]
    found = [d.disease in own for five, own in zip(fives, truth, strict=True) for d in five]
    sets = [
        m in each.conformal_set for m, each in zip(mains, answers, strict=True) if each.diagnoses
    ]
    expected = {
        "n": len(month),
        "accuracy": right.mean(),
        "top5": np.mean([main in own[:5] for main, own in zip(mains, ranks, strict=True)]),
        "recall_at_5": sum(found) / truth.list.len().sum(),
        "macro_f1": f1_score(mains, calls, labels=mains.unique().to_list(), average="macro"),
        "coverage": np.mean(sets),
        "declined": 1 / len(month),
        "unknown_class": 1 / len(month),
        "unfamiliar": np.mean([each.unfamiliar for each in answers]),
    }
    assert {key: scores[key] for key in expected} == pytest.approx(expected)
    low, high = scores["intervals"]["accuracy"]
    naive = binomtest(right.sum(), len(right)).proportion_ci(method="wilson")
    assert low <= naive.low < naive.high <= high

    groups = {(each["column"], each["value"]): each for each in scores["groups"]}
    women = (month["sex"].str.to_lowercase() == "f").fill_null(False).to_numpy()
    (ours,) = (each for (_, value), each in groups.items() if value.lower() == "f")
    assert (ours["n"], ours["accuracy"]) == (women.sum(), pytest.approx(right[women].mean()))
    *bands, missing = (each for (column, _), each in groups.items() if column == "Pulse")
    pulses = month["Pulse"].str.replace(",", ".").cast(pl.Float64, strict=False)
    inside = [pulses.is_between(*map(float, b["value"].split(" to "))).sum() for b in bands]
    assert [band["n"] for band in bands] == inside
    assert (len(bands), missing["n"], sum(inside)) == (5, pulses.null_count(), pulses.count())

    page = (tmp_path / "results/evaluation_new.html").read_text().lower()
    assert "&lt;b&gt;x" in page
    assert not any(tag in page for tag in ("<b>", "<i>"))


def test_a_file_without_labels_is_refused(ward_folder, month, tmp_path):
    month.drop("diagnosis").write_csv(tmp_path / "new.csv")
    assert "--label" in spkgdiag(tmp_path, "evaluate", ward_folder, "new.csv", status=2).stderr


def test_the_file_may_follow_a_list_of_labels():
    assert spread_lists(["train", "--label", "a", "b", __file__]) == [
        "train", "--label", "a", "--label", "b", __file__,
    ]  # fmt: skip
