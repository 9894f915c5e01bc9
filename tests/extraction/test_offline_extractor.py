import pytest
from hypothesis import given
from hypothesis import strategies as st

from offline_extraction import read_dialogues, training_names
from spkgdiag.extraction.offline.extractor import OfflineExtractor
from spkgdiag.records.schema import FINDINGS, finding
from spkgdiag.reporting.extraction_scores import extraction_scores
from tests.cohorts import MIRROR, ROOT, needs_mirror

DIALOGUES = ROOT.parent / "shared/samples/mz10_dialogues.jsonl"
EXTRACTOR = OfflineExtractor(["Green toes"], ["zorb flim"])
FRAGMENTS = "Doctor:|Patient:|no|cough|chest|hurts|and|I|if|?|,|.|\n|没有|发烧|不|sốt|İ|zorb flim"
texts = st.lists(st.sampled_from(FRAGMENTS.split("|")) | st.text(max_size=4), max_size=30).map(
    " ".join
)


def test_sources_and_quotes():
    text = "Patient: I THREW  up.\nDoctor: Any rash?\nParent: None."
    assert EXTRACTOR.extract([text]).to_list() == [
        [
            finding("vomiting", quote="THREW  up"),
            finding("rash", "absent", "implicit", "rash", "None"),
        ]
    ]


def test_no_text_gives_no_findings():
    assert EXTRACTOR.extract([None, "", "Hello."]).to_list() == [[], [], []]
    assert EXTRACTOR.extract([]).dtype == FINDINGS


def test_names_and_phrases_can_be_denied():
    (found,) = EXTRACTOR.extract(["green toes but no zorb flim"]).to_list()
    assert found == [
        finding("Green toes", quote="green toes"),
        finding("zorb flim", "absent", quote="zorb flim", cue="no"),
    ]


def test_a_phrase_hides_neither_a_symptom_nor_its_denial():
    extractor = OfflineExtractor(phrases=["truly no", "fever spike"])
    (found,) = extractor.extract(["truly no fever spike"]).to_list()
    assert found == [finding("fever", "absent", quote="fever", cue="no")]


@pytest.mark.parametrize(
    "piece",
    ["no chest pain and ", "I if ", "\u0301a", " ", "1:", "D: rash? ", "fever gone ", "rash, "],
)
def test_a_huge_record_reads_like_a_short_one(piece):
    short, huge = EXTRACTOR.extract([piece * 3, piece * 5000]).to_list()
    assert huge == short


@given(texts, texts)
def test_any_text_gives_one_quoted_finding_a_symptom_whatever_came_before(other, text):
    _, found = EXTRACTOR.extract([other, text]).to_list()
    assert [found] == EXTRACTOR.extract([text]).to_list()
    assert len({one["symptom"] for one in found}) == len(found)
    assert all(one["quote"] and one["quote"] in text for one in found)


@needs_mirror
@pytest.mark.skipif(not DIALOGUES.is_file(), reason="no sample dialogues")
def test_agreement_with_mz10():
    dialogues, gold = read_dialogues(DIALOGUES)
    found = OfflineExtractor(training_names(MIRROR)).extract(dialogues)
    symptom, with_status = extraction_scores(found, gold)["f1"]
    assert symptom >= 0.85
    assert with_status >= 0.60
