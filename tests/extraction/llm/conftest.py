import pytest

from spkgdiag.extraction.llm.extractor import LLMExtractor
from tests.openai_mock import MockOpenAI
from tests.service_settings import llm_settings


@pytest.fixture
def mock():
    with MockOpenAI() as server:
        yield server


@pytest.fixture
def extractor(mock, tmp_path):
    """Makes a new extractor, as a new job would, on the one server and cache."""
    return lambda **changes: LLMExtractor(llm_settings(mock.url, **changes), tmp_path)


@pytest.fixture
def extract(extractor):
    def run(texts, **changes):
        names = [f"r{number}" for number in range(len(texts))]
        return extractor(**changes).extract(texts, names).to_list()

    return run
