import pytest

from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.records.schema import finding, record_table
from tests.openai_mock import MockOpenAI, claim, completion
from tests.service_settings import llm_settings

RECORDS = record_table(
    {"id": str(number), "training": True, "label": "J18", **row}
    for number, row in enumerate(
        [
            {"text": "HPI: cough for 3 days. Assessment: pneumonia with fever. Plan: amoxicillin."},
            {"text": "I have a rash.", "findings": [finding("itch")]},
            {"findings": [finding("headache")]},
        ]
    )
)


def read(extractor, tmp_path, url="http://127.0.0.1:1", lexicon=()):
    settings = ExtractionSettings(extractor, llm_settings(url))
    table = Preprocessor.fit(RECORDS, settings, lexicon=lexicon).transform(RECORDS, tmp_path)
    return [[f["symptom"] for f in found] for found in table["findings"].to_list()], table


@pytest.mark.parametrize(
    ("extractor", "second"), [("auto", ["rash", "itch"]), ("offline", ["rash"])]
)
def test_nothing_is_sent_unless_the_config_asks(extractor, second, tmp_path, monkeypatch):
    with MockOpenAI() as mock:
        monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
        monkeypatch.setenv("OPENAI_BASE_URL", mock.url)
        symptoms, table = read(extractor, tmp_path, mock.url)
    assert symptoms == [["cough"], second, ["headache"]]
    assert table["extractor"].gather([0, 2]).to_list() == ["offline", "annotations"]
    assert not mock.requests


def test_the_llm_sees_no_verdict_and_its_wordings_become_one_node(tmp_path):
    with MockOpenAI() as mock:
        claims = {True: claim("Coughing", "cough"), False: claim("COUGHS ", "rash")}
        mock.chat = lambda text: completion([claims["cough" in text]])
        symptoms, _ = read("llm", tmp_path, mock.url, lexicon=["Cough"])
    assert symptoms == [["Cough"], ["Cough", "itch"], ["headache"]]
    assert len(mock.texts) == 2
    assert not any(word in text for text in mock.texts for word in ("pneumonia", "fever", "J18"))


def test_a_benchmark_keeps_its_annotations_alone_however_rare(tmp_path):
    row = {"training": True, "label": "a", "text": "I have a rash.", "curated": True}
    records = record_table([row | {"findings": [finding("no zorp")]}])
    reader = Preprocessor.fit(records, ExtractionSettings("auto", None))
    read = reader.shareable(reader.transform(records, tmp_path))
    assert read["findings"].to_list() == [[finding("no zorp")]]


def test_the_llm_gets_a_text_as_it_was_saved_unless_something_is_cut(tmp_path):
    """Its reply is cached under that text."""
    texts = ["[doctor] any fever ?\n[patient] i do n&#39;t have a fever", "<p>Cough.</p>Plan: rest"]
    records = record_table({"id": "1", "text": text} for text in texts)
    with MockOpenAI() as mock:
        mock.chat = lambda _: completion([claim("fever", "fever") | {"status": "absent"}])
        read = Preprocessor(ExtractionSettings("llm", llm_settings(mock.url))).transform(
            records, tmp_path
        )
    assert sorted(mock.texts) == ["Cough.", texts[0]]
    assert read["findings"].to_list()[0][0]["cue"] == "do n't have"
