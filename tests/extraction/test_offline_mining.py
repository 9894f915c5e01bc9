import random

import pytest

from spkgdiag.common.privacy import MIN_PATIENTS
from spkgdiag.extraction.offline.extractor import OfflineExtractor
from spkgdiag.extraction.offline.mining import mine_phrases


def mine(texts, names=()):
    return mine_phrases(texts, range(len(texts)), names)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("I have silvery dusting and no fever.", "silvery dusting"),
        ("我的囟门凹陷了", "囟门凹陷"),
        ("Tôi bị rốn lồi", "rốn lồi"),
    ],
)
def test_a_phrase_needs_enough_different_patients(text, phrase):
    assert mine([text] * MIN_PATIENTS) == [phrase]
    assert mine_phrases([text] * 40, [n % (MIN_PATIENTS - 1) for n in range(40)], []) == []


def test_a_planted_name_is_not_kept():
    texts = ["silvery dusting"] * 9 + ["Ottoline Quarrie silvery dusting"] * (MIN_PATIENTS - 1)
    assert mine(texts) == ["silvery dusting"]


@pytest.mark.parametrize(
    "text",
    ["Came in with {}.", "{} since Monday.", "It started in March, and I'm dealing with {}."],
)
def test_grammar_and_dates_are_no_symptoms(text):
    assert mine([text.format("silvery dusting")] * 9) == ["silvery dusting"]


def test_nothing_is_mined_where_the_lexicon_covers_well():
    assert mine(["fever, cough, headache and chest pain after gardening"] * 9) == []
    assert mine(["silvery dusting"] * 9, ["Silvery dusting"]) == []
    assert mine([]) == []


def test_invented_terms_are_recovered_from_among_unknown_fillers():
    rng = random.Random(0)
    words = ["".join(rng.choices("bdgkmpvz", k=7)) for _ in range(600)]
    terms = [" ".join(rng.sample(words, rng.randint(1, 3))) for _ in range(150)]
    records = [rng.sample(terms, 3) for _ in range(1500)]
    fillers = ["and", "whereupon", "alongside", ","]
    texts = [" ".join(f"{rng.choice(fillers)} {term}" for term in record) for record in records]
    found = OfflineExtractor(phrases=mine(texts)).extract(texts).to_list()
    hits = sum(
        len(set(record) & {one["symptom"] for one in findings})
        for record, findings in zip(records, found, strict=True)
    )
    assert hits > 0.95 * 3 * len(records)
