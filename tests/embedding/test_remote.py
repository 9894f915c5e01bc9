import subprocess
import sys

import numpy as np
import pytest

from spkgdiag.common.errors import InputError
from spkgdiag.embedding.encoders import make_encoder
from spkgdiag.embedding.local import LocalEncoder
from spkgdiag.embedding.phrases import embed_phrases
from tests.openai_mock import MockOpenAI, failure, vector_of
from tests.service_settings import embedding_settings

PHRASES = [f"pain {number}" for number in range(35)]


@pytest.fixture
def server():
    with MockOpenAI() as mock:
        yield mock


@pytest.fixture
def embed(server, tmp_path):
    def run(phrases, **changes):
        encoder = make_encoder(embedding_settings(server.url, **changes), "cpu")
        return embed_phrases(phrases, encoder, tmp_path)

    return run


def sent(server):
    return [phrase for body in server.embeddings for phrase in body["input"]]


def test_no_blank_is_sent_and_order_is_kept_at_ten_inputs_a_request(server, embed):
    server.max_inputs = 10
    vectors = embed(["", *PHRASES, " ", PHRASES[0]])
    expected = np.array([vector_of(phrase) for phrase in PHRASES])
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    blank = np.zeros(32)
    np.testing.assert_allclose(vectors, [blank, *expected, blank, expected[0]], atol=1e-6)
    assert sorted(sent(server)) == sorted(PHRASES)


def test_requests_stay_within_the_token_limits(server, embed):
    embed([f"{number:02} {'咳' * 5000}" for number in range(40)])
    sizes = [[len(text.encode()) for text in body["input"]] for body in server.embeddings]
    assert sorted(sizes) == [[8190] * 4, [8190] * 36]


def test_vectors_paid_for_before_the_quota_ran_out_are_kept(server, embed):
    broke = failure(429, "insufficient_quota")
    server.intercept = lambda *_: broke if len(server.embeddings) == 2 else None
    with pytest.raises(InputError, match="quota has run out"):
        embed(PHRASES, inputs_per_request=10, concurrency=1)
    server.intercept = lambda *_: None
    embed(PHRASES)
    assert sent(server) == PHRASES


def test_the_model_and_the_dimensions_have_their_own_cache(server, embed):
    for changes in ({}, {"concurrency": 1}, {"model": "another"}, {"dimensions": 32}):
        embed(["cough"], **changes)
    assert [body.get("dimensions", "unsent") for body in server.embeddings] == [*["unsent"] * 2, 32]
    with pytest.raises(InputError, match=r"ignores embedding\.dimensions"):
        embed(["cough"], dimensions=8)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (failure(400, "unknown_parameter"), "HTTP 400, unknown_parameter"),
        ((200, {"data": [{"index": 0, "embedding": [1.0]}]}), "one vector for each"),
        ((200, b"<html>"), "one vector for each"),
    ],
)
def test_a_wrong_answer_is_a_clear_error(server, embed, answer, message):
    server.intercept = lambda *_: answer
    with pytest.raises(InputError, match=message):
        embed(PHRASES[:2])


def test_vectors_of_two_lengths_never_mix(server, embed):
    embed(["cough"])
    server.intercept = lambda *_: (200, {"data": [{"embedding": [1.0]}]})
    with pytest.raises(InputError, match="has changed"):
        embed(["cough", "rash"])


def test_a_key_in_the_environment_does_not_choose_the_provider(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    encoder = make_encoder(embedding_settings(server.url, provider="local"), "cpu")
    assert (type(encoder), server.requests) == (LocalEncoder, [])


def test_the_client_is_not_imported_until_it_is_needed():
    imports = "import sys, spkgdiag.embedding.encoders, spkgdiag.extraction.llm.extractor"
    subprocess.run(
        [sys.executable, "-c", f"{imports}; assert 'openai' not in sys.modules"], check=True
    )
