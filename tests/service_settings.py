"""Settings that point at a test's own server."""

from spkgdiag.embedding.settings import EmbeddingSettings
from spkgdiag.extraction.llm.settings import LLMSettings

KEY_VARIABLE = "SPKGDIAG_TEST_KEY"
SERVICE = {
    "model": "test-model",
    "api_key_env": KEY_VARIABLE,
    "concurrency": 4,
    "requests_per_minute": None,
    "tokens_per_minute": None,
    "timeout_seconds": 120,
    "retries": 2,
}


def llm_settings(url, **changes):
    own = {"options": {}, "max_characters": 8000, "batch": False, "batch_poll_seconds": 0.001}
    return LLMSettings(base_url=url, **SERVICE | own | changes)


def embedding_settings(url, **changes):
    own = {"provider": "openai", "dimensions": None, "inputs_per_request": 2048}
    return EmbeddingSettings(base_url=url, **SERVICE | own | changes)
