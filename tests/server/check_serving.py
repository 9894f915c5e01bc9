"""Servers that start, stop, fail and wait. CI names this file."""

import json
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from threading import Event

import psutil
import pytest

from tests.command import spkgdiag
from tests.openai_mock import MockOpenAI, claim, completion, failure
from tests.server.serving import STORED, Server
from tests.service_settings import llm_settings

RELEASED, COUGH, TOKEN = STORED / "format_3", {"text": "A cough"}, "0123456789abcdef"


def reading_with(tmp_path, settings, config):
    """A copy of the released model with another extractor, and the option that names its config."""
    folder = shutil.copytree(RELEASED, tmp_path / "model")
    manifest = json.loads((folder / "model.json").read_text())
    manifest["reader"]["settings"] = settings
    (folder / "model.json").write_text(json.dumps(manifest))
    (tmp_path / "mine.yaml").write_text(json.dumps(config))
    return folder, "--configfile", "mine.yaml"


@pytest.fixture
def chat(tmp_path):
    """A mock chat model, and a server that reads with it."""
    with MockOpenAI() as mock:
        llm = llm_settings(mock.url)
        named = {"model": llm.model, "base_url": mock.url, "batch": True, "retries": 0}
        config = {"extraction": {"extractor": "llm", "llm": named}}
        given = reading_with(tmp_path, {"extractor": "llm", "llm": asdict(llm)}, config)
        with Server(tmp_path, *given, "--workers", "2") as server:
            yield mock, server


def test_a_released_model_gives_its_stored_answer(tmp_path):
    stored = json.loads((RELEASED / "answer.json").read_text())
    with Server(tmp_path, RELEASED) as server:
        diagnoses = server.send("/predict", {"text": stored["text"]}).json["diagnoses"]
        assert "accuracy was 1.000" in server.send("/model").json["card"]
        assert server.send("/ask", COUGH).json["question"]
    probabilities = {each["disease"]: each["probability"] for each in diagnoses}
    assert probabilities == pytest.approx(stored["probabilities"], abs=1e-5)


def test_a_token_guards_all_but_the_page_and_is_never_printed(tmp_path):
    with Server(tmp_path, RELEASED, SPKGDIAG_TOKEN=TOKEN) as server:
        paths = "/", "/health", "/model", f"/model?token={TOKEN}"
        assert [server.send(path).status for path in paths] == [200, 200, 401, 401]
        assert server.send("/predict", COUGH).status == 401
        assert server.send("/predict", COUGH, Authorization=f"Bearer {TOKEN}").status == 200
        assert server.stop() == ""


def test_a_fault_at_the_start_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = spkgdiag(
            tmp_path, "serve", RELEASED, "--port", str(taken.getsockname()[1]), status=2
        )
    missing = spkgdiag(tmp_path, "serve", "nothing", "--port", "0", status=2)
    assert busy.stderr.endswith("(Address already in use). Give another --port or --host.\n")
    assert missing.stderr.startswith("error: nothing has no model.json.")
    assert busy.stderr.count("\n") == missing.stderr.count("\n") == 1


def test_a_killed_worker_is_replaced_but_never_by_another_model(tmp_path):
    with Server(tmp_path, folder := shutil.copytree(RELEASED, tmp_path / "model")) as server:

        def after_killing():
            for worker in (workers := server.workers):
                worker.kill()
            psutil.wait_procs(workers, timeout=10)
            server.send("/predict", COUGH)  # This one may find its worker still ending.
            return server.send("/predict", COUGH)

        assert server.send("/predict", COUGH).body == after_killing().body
        (folder / "model.json").touch()
        assert "saved anew" in after_killing().json["error"]


def test_workers_end_with_a_server_that_is_killed(tmp_path):
    with Server(tmp_path, RELEASED) as server:
        server.process.kill()
        assert server.process.communicate(timeout=30)[0] == ""  # All have closed its output.


PLUGIN = """
from spkgdiag.extraction.extractors.base import Extractor, register_extractor

@register_extractor
class Careless(Extractor):
    key = "careless"

    def find(self, text):
        if "SECRET" in text:
            print(text, flush=True)
            raise ValueError(text)
        return []
"""


def test_a_crash_is_logged_without_the_patient_s_words(tmp_path):
    (tmp_path / "careless.py").write_text(PLUGIN)
    given = reading_with(
        tmp_path, {"extractor": "careless", "llm": None}, {"plugins": ["careless.py"]}
    )
    with Server(tmp_path, *given) as server:
        assert server.send("/predict", {"text": "a SECRET cough"}).status == 500
        assert server.send("/predict", {"symptoms": "cough"}).status == 200
        log = server.stop()
    assert "ValueError at" in log
    assert "SECRET" not in log


def test_a_chat_model_is_asked_once_and_its_reply_is_not_stored(chat, tmp_path):
    mock, server = chat
    assert (server.send("/model").json["sends_text"], mock.requests) == (True, [])
    assert server.send("/read", COUGH).json["pieces"][-1]["symptoms"] == ["Cough"]
    assert server.send("/predict", COUGH).json["diagnoses"]
    assert len(mock.requests) == 1
    assert {path.name for path in tmp_path.iterdir()} == {"model", "mine.yaml"}
    mock.chat = lambda _: failure(401, "invalid_api_key")
    assert server.send("/predict", {"text": "A fever"}).status == 502


def test_large_requests_leave_a_worker_free_and_too_many_are_refused(chat):
    """The chat model holds a batch for as long as the test likes."""
    (mock, server), has_begun, may_end = chat, Event(), Event()

    def slowly(_):
        has_begun.set()
        may_end.wait(60)
        return completion([claim("cough")])

    mock.chat = slowly
    with ThreadPoolExecutor(17) as clients:
        batches = [clients.submit(server.send, "/predict", [COUGH] * 21) for _ in range(17)]
        try:
            assert next(as_completed(batches, timeout=60)).result().status == 429
            assert has_begun.wait(60)
            assert server.send("/predict", {"symptoms": "fever"}).json["diagnoses"]
            assert sum(batch.done() for batch in batches) == 1
        finally:
            may_end.set()
    assert sorted(batch.result().status for batch in batches) == [200] * 16 + [429]
