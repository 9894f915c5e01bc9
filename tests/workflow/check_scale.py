"""Shards, profiles and large datasets. CI names this file."""

import re

import polars as pl
import pytest

from tests.workflow.project import write_records

pytestmark = pytest.mark.xdist_group("workflow")


def test_shards_change_no_result(built, project):
    project.configure(shards={"extract": 3, "sample": 2})
    project.run("results/north/subgraphs.npz")
    assert len(list(project.folder.glob("results/north/shards/*-of-[23].*"))) == 5
    for file in ("results/north/findings.parquet", "results/north/subgraphs.npz"):
        assert project.read(file) == built.read(file)


def test_the_workstation_profile_gives_gpu_jobs_one_card_to_share(project):
    plan = project.run("results/table2.csv", "-F", "--dry-run", "--profile", "profiles/workstation")
    jobs = re.findall(r"rule (\w+):\n(?: .*\n)*? +resources: (.*)", plan)
    assert {rule for rule, needs in jobs if "gpu=1" in needs} == {"embed", "search", "train"}


def test_a_large_dataset_gets_less_by_default_and_the_run_says_so(project):
    write_records(project.folder / "north.jsonl", 120, seed=0)
    project.configure(methods=["tuned", "paper"], large_datasets={"records": 100})

    def seeds(*options):
        output = project.run("results/table2.csv", *options)
        metrics = pl.read_csv(project.folder / "results/metrics.csv")
        counts = metrics.filter(role="recipe").group_by("dataset", "key").len()
        return {f"{dataset} {key}": n for dataset, key, n in counts.rows()}, output

    counts, output = seeds()
    assert counts == {"north tuned": 1, "south tuned": 4, "south paper": 4}
    assert (
        "north has 120 training records and 3 classes, so by default it gets 1 of the 4" in output
    )
    assert "Nothing to be done" in seeds()[1]
    counts, output = seeds("--config", "seeds=[0,1,2,3]", "methods=[tuned,paper]")
    assert list(counts.values()) == [4] * 4
    assert "by default" not in output
