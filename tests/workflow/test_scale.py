import re

import pytest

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
