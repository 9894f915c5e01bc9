import os
import re
import shutil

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
        ("nn/mpnn.py", FROM_TRAIN),
        ("graph/hops.py", FROM_SEARCH),
        ("embedding/cache.py", FROM_EMBED),
        ("extraction/preprocessor.py", FROM_EXTRACT),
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


def replace_keeping_size_and_date(path, old, new):
    before = path.stat()
    path.write_text(path.read_text().replace(old, new, 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_content_decides_what_reruns_and_dates_do_not(project):
    data, lexicon = project.folder / "north.jsonl", project.folder / "names {1}.txt"
    data.write_text(data.read_text() + " " * 2_000_000)  # Snakemake has no checksum at this size.
    lexicon.write_text("cough")
    project.configure(datasets={"north": {"lexicon": lexicon.name}})
    project.run("results/north/preprocessor.json")

    def stale():
        return set(re.findall(r"rule (\w+):", project.run("results/north/preprocessor.json", "-n")))

    for path in (data, lexicon):
        path.touch()
    assert not stale()
    replace_keeping_size_and_date(lexicon, "cough", "fever")
    assert stale() == {"fit_reader"}
    replace_keeping_size_and_date(data, "cough", "fever")
    assert stale() == {"ingest", "fit_reader"}


def test_results_without_snakemake_s_history_are_not_trusted(project):
    shutil.rmtree(project.folder / ".snakemake")
    assert project.stale() == in_both({"ingest", *FROM_EXTRACT})
