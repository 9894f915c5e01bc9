import pytest

from tests.cohorts import MIRROR, needs_mirror
from tests.workflow.project import write_records

pytestmark = pytest.mark.xdist_group("workflow")

FROM_EVALUATE = {"evaluate", "save_model"}
FROM_TRAIN = {"train", *FROM_EVALUATE}
FROM_SAMPLE = {"sample", *FROM_TRAIN}
FROM_SEARCH = {"search", *FROM_SAMPLE}
FROM_EMBED = {"embed", *FROM_SEARCH}
FROM_EXTRACT = {
    "fit_reader",
    "extract_shard",
    "extract",
    "adjacency",
    "audit",
    "train_baseline",
    *FROM_EMBED,
}


def in_both(rules):
    return {"north": rules, "south": rules} if rules else {}


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        ({"recipes": {"paper": {"learning_rate": 0.5}}}, FROM_TRAIN),
        ({"seeds": [1, 0]}, {"train_baseline", *FROM_TRAIN}),
        ({"sampling": {"k": 3}}, FROM_SEARCH),
        ({"sampling": {"k": 2, "hops": 8}}, FROM_SEARCH),
        ({"embedding": {"model": "another"}}, FROM_EMBED),
        (
            {
                "cache_dir": "elsewhere",
                "checkpoint_seconds": 1,
                "extraction": {"llm": {"model": "unused"}},
            },
            set(),
        ),
        ({"embedding": {"concurrency": 1}, "recipes": {"tuned": {"epochs": 1}}}, set()),
    ],
)
def test_a_setting_reruns_from_its_own_stage(project, change, rules):
    project.configure(**change)
    assert project.stale() == in_both(rules)


@pytest.mark.parametrize(
    ("module", "rules"),
    [
        ("reporting/metrics.py", FROM_EVALUATE),
        ("models/mpnn.py", FROM_TRAIN),
        ("graph/hops.py", FROM_SEARCH),
        ("embedding/cache.py", FROM_EMBED),
        ("extraction/reader.py", FROM_EXTRACT),
        ("extraction/wordlists/symptoms_en.tsv", FROM_EXTRACT),
    ],
)
def test_an_edit_reruns_the_stages_that_use_the_module(project, module, rules):
    with (project.folder / "workflow_scripts/spkgdiag" / module).open("a") as file:
        file.write("EDITED = True\n")
    assert project.stale() == in_both(rules)


def test_touching_code_reruns_nothing(project):
    for pattern in ("*.py", "*.smk", "*.yaml", "Snakefile"):
        for path in project.folder.rglob(pattern):
            path.touch()
    assert "Nothing to be done" in project.run()


def test_one_dataset_s_change_leaves_the_other_alone(project):
    write_records(project.folder / "north.jsonl", 50, seed=5)
    assert project.stale() == {"north": {"ingest", *FROM_EXTRACT}}


@needs_mirror
def test_other_benchmarks_and_mirrors_neither_cause_nor_hide_a_rerun(project):
    project.configure(benchmarks={"names": ["dxy"], "mirror": str(MIRROR)})
    project.run("results/dxy/findings.parquet")
    project.configure(benchmarks={"names": ["mz4", "dxy"], "mirror": f"{MIRROR}/../benchmarks"})
    stale = project.stale()
    assert not stale["dxy"] & {"fetch", "ingest", "extract"}
    assert {"train", "evaluate"} <= stale["dxy"] & stale["mz4"]
