"""The page `docs/extending.md`, run as it is written. CI names this file."""

import json
import re

import numpy as np
import polars as pl
import pytest
import yaml

import spkgdiag
from spkgdiag.common.arrays import load_arrays
from tests.cohorts import MIRROR, ROOT, needs_mirror
from tests.command import spkgdiag as command
from tests.workflow.project import Project

pytestmark = pytest.mark.xdist_group("extending")

PAGE = (ROOT / "docs/extending.md").read_text()
PLUGINS = dict(re.findall(r"(?s)```python\n# (\S+)\n(.*?)```", PAGE))
LISTED, SWEEP = map(yaml.safe_load, re.findall(r"(?s)```yaml\n(.*?)```", PAGE))
TARGETS = ["results/table2.csv", "results/crossvalidation.csv"]


@pytest.fixture(scope="module")
def built(tmp_path_factory, tiny_encoder):
    project = Project.create(tmp_path_factory.mktemp("plugins"), tiny_encoder, ["north"])
    for name, code in PLUGINS.items():
        (project.folder / name).write_text(code)
    folds, tuned = {"folds": 2, "repeats": 1}, {"folds": 2, "epochs": 4}
    project.configure(**LISTED, seeds=[0, 1], methods=["tuned"], cross_validation=folds)
    project.configure(recipes={"tuned": tuned})
    project.run(*TARGETS)
    return project


def table(project, name):
    return pl.read_csv(project.folder / f"results/{name}.csv")


def planned(project, *targets):
    """The logs of the jobs that would run."""
    return set(re.findall(r"log: results/logs/\w+/(\w+)", project.run(*targets, "--dry-run")))


def test_a_classifier_and_a_layer_join_the_tables(built):
    for name, titles in (("table2", "method"), ("crossvalidation", "name")):
        accuracy = dict(table(built, name).select(titles, "accuracy").rows())
        assert min(accuracy["Random forest"], accuracy["Tuned, with GraphSAGE"]) > 0.8
        assert "Random forest" in built.read(f"results/{name}.tex").decode()
    tuned, sage = (
        load_arrays(built.folder / f"results/north/methods/{key}/predictions.npz")["scores"]
        for key in ("tuned", "sage")
    )
    assert not np.allclose(tuned, sage)
    assert {"train_sage_2_hops", "train_gcn_whole"} <= planned(built, "results/table3.csv")


@pytest.mark.parametrize("key", ["forest", "sage"])
def test_an_edit_reruns_that_plugin_s_jobs_alone(project, key):
    (project.folder / f"{key}.py").write_text(PLUGINS[f"{key}.py"] + "EDITED = True\n")
    own = {f"train_{key}", f"evaluate_{key}", f"cross_validate_{key}_1"}
    assert planned(project, *TARGETS) == {*own, "table2", "crossvalidation"}


def test_asking_gets_the_tuned_recipe_s_layer_where_the_paper_s_is_saved(project):
    project.configure(methods=["paper", "asking"], recipes={"tuned": {"layer": "sage"}})
    plan = project.run("results/inquiry.csv", "--dry-run", "-p")
    assert "sage.py" in re.search(r"inquire\.py.*", plan)[0]


def test_a_broken_plugin_is_named_with_its_line(project):
    (project.folder / "mine").mkdir()
    (project.folder / "mine/helper.py").touch()
    (project.folder / "mine/forest.py").write_text("import helper\nimport sklern\n")
    project.configure(plugins=["mine/forest.py"])
    assert re.search(r"forest.py, line 2 fails: .*sklern", project.run(fails=True))


def test_the_diagnoser_gives_the_workflow_s_probabilities(built, monkeypatch):
    monkeypatch.chdir(built.folder)
    train, test = (
        [json.loads(line) for line in built.read(name).splitlines()]
        for name in ("north.jsonl", "north_test.jsonl")
    )
    lists = [[[found["symptom"] for found in row["findings"]] for row in s] for s in (train, test)]
    config = yaml.safe_load(built.read("config/config.yaml")) | {"plugins": []}
    fitted = spkgdiag.Diagnoser(config=config).fit(lists[0], [row["label"] for row in train])
    expected = load_arrays(built.folder / "results/north/methods/tuned/predictions.npz")["scores"]
    assert fitted.predict_proba(lists[1]) == pytest.approx(expected.mean(axis=0), abs=1e-5)


def test_a_sweep_shares_its_stages_and_never_reads_the_test_records(project):
    project.configure(**SWEEP)
    plan = project.run("results/sweep.csv", "--dry-run")
    rules = re.findall(r"rule (\w+):", plan)
    assert sorted(rules) == ["sample_folds", *["sweep_point"] * 8, "sweep_table"]
    project.configure(plugins=[])
    project.run("results/sweep.csv")
    swept = table(project, "sweep").sort(*SWEEP["sweep"])
    assert swept.select(*SWEEP["sweep"]).rows() == [(4, 32), (4, 64), (8, 32), (8, 64)]
    usual = table(project, "crossvalidation").filter(key="tuned")
    assert swept["accuracy"][-1] == usual["accuracy"].item()
    assert b"<svg" in project.read("results/figures/sweep.svg")
    assert "test_labels" not in plan
    project.configure(sweep={"sampling.k": [4, 8, 2]})
    assert len([log for log in planned(project, "results/sweep.csv") if "tuned" in log]) == 2


def test_a_model_with_a_plugin_s_extractor_and_layer_needs_the_config(project):
    rows = [
        f"I have {s} and no {t},{d}" for d, s in enumerate(("cough", "nausea")) for t in "abcde"
    ]
    (project.folder / "notes.csv").write_text(
        "\n".join(["text,label", *rows, *map(str.upper, rows)])
    )
    mine = {"plugins": ["keywords.py", "sage.py"], "extraction": {"extractor": "keywords"}}
    (project.folder / "mine.yaml").write_text(yaml.safe_dump(mine))
    project.configure(**mine, datasets={"notes": {"file": "notes.csv"}})
    project.configure(recipes={"tuned": {"layer": "sage"}})
    project.run("results/notes/model")
    asked = "predict", "results/notes/model", "--text", "nausea, a rash and no fever", "--json"
    assert "'plugins'" in command(project.folder, *asked, status=2).stderr
    answer = json.loads(command(project.folder, *asked, "--configfile", "mine.yaml").stdout)
    found = [(each["symptom"], each["status"]) for each in answer["findings"]]
    assert found == [("nausea", "present"), ("fever", "absent")]
    assert answer["diagnoses"][0]["disease"] == "1"


@needs_mirror
def test_a_benchmark_joins_table_1(project):
    project.configure(plugins=["opening.py"], methods=["naive_bayes"])
    project.configure(benchmarks={"mirror": str(MIRROR)})
    project.run("results/table1.csv")
    measured = table(project, "table1").filter(method="Naive Bayes")
    assert 0.6 < measured["Dxy, opening"].item() < 0.8
