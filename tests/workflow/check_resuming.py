"""Runs that are stopped, or repeated on more records. They are slow, so CI names this file."""

import json
import os
import shutil
import signal
import time

import pytest

from tests.command import spkgdiag
from tests.openai_mock import SYMPTOMS, MockOpenAI

pytestmark = pytest.mark.xdist_group("workflow")

NORTH = "results/north/methods/paper/metrics.parquet"


def kill_once(process, happened):
    while not happened():
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.002)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()


def test_a_run_killed_in_each_stage_resumes_to_the_same_table(built, project):
    for folder in ("results/north", "results/logs/north"):
        shutil.rmtree(project.folder / folder)
    for stage in (
        "ingest",
        "extract",
        "embed",
        "adjacency",
        "sample",
        "train_paper",
        "evaluate_paper",
    ):
        output = {"embed": "results/north/embeddings.npz"}.get(stage, NORTH)
        log = project.folder / f"results/logs/north/{stage}.log"
        kill_once(project.start(output, cores=1), log.exists)
    project.run()
    assert project.read() == built.read()


def test_killed_training_resumes_from_its_checkpoint(project):
    project.configure(seeds=[0], checkpoint_seconds=0, recipes={"paper": {"epochs": 200}})
    folder = project.folder / "results/north/methods/paper"
    kill_once(project.start(NORTH), lambda: list(folder.glob("checkpoints/*/*.npz")))
    assert "resume after epoch" in project.run(NORTH)
    assert not (folder / "checkpoints").exists()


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
