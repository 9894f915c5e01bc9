import json
import re

import pytest

from tests.command import spkgdiag
from tests.openai_mock import SYMPTOMS, MockOpenAI

pytestmark = pytest.mark.xdist_group("workflow")


def test_shards_change_no_result(built, project):
    project.configure(shards={"extract": 3, "sample": 2})
    project.run("results/north/subgraphs.npz")
    assert len(list(project.folder.glob("results/north/shards/*-of-[23].*"))) == 5
    for file in ("results/north/findings.parquet", "results/north/subgraphs.npz"):
        assert project.read(file) == built.read(file)


def test_new_records_alone_are_sent_and_new_phrases_alone_embedded(tmp_path):
    def run(texts, shards):
        rows = ({"label": f"class {n % 2}", "text": text} for n, text in enumerate(texts))
        (tmp_path / "visits.jsonl").write_text("\n".join(map(json.dumps, rows)))
        service = {"model": "mock", "base_url": mock.url, "api_key_env": None}
        config = {
            "datasets": {"visits": {"file": "visits.jsonl"}},
            "shards": {"extract": shards},
            "extraction": {"extractor": "llm", "llm": service | {"requests_per_minute": None}},
            "embedding": service | {"provider": "openai"},
        }
        (tmp_path / "mine.yaml").write_text(json.dumps(config))
        spkgdiag(tmp_path, "run", "results/visits/embeddings.npz", "--configfile", "mine.yaml")

    texts = [f"Day {number % 99}: a {SYMPTOMS[number % 3]}" for number in range(100)]
    with MockOpenAI() as mock:
        run(texts, shards=2)
        assert len(mock.chats) == len(set(texts)) == 99
        run(["A cough and a rash", *texts], shards=1)
    assert ["A cough and a rash" in text for text in mock.texts[99:]] == [True]
    assert [body["input"] for body in mock.embeddings[1:]] == [["rash"]]


def test_the_workstation_profile_gives_gpu_jobs_one_card_to_share(project):
    plan = project.run("results/table2.csv", "-F", "--dry-run", "--profile", "profiles/workstation")
    jobs = re.findall(r"rule (\w+):\n(?: .*\n)*? +resources: (.*)", plan)
    assert {rule for rule, needs in jobs if "gpu=1" in needs} == {"embed", "search", "train"}
