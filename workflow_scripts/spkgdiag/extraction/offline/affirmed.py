"""The words of a text that the patient affirms, whether or not the lexicon reads them."""

from collections.abc import Iterator
from functools import cache

from spkgdiag.extraction.offline.extractor import OfflineExtractor
from spkgdiag.extraction.offline.passages import split_passages
from spkgdiag.extraction.words import Words, words_of

_NOT_AFFIRMED = {
    "denies",
    "disbelief",
    "no",
    "not",
    "nope",
    "gone",
    "unsure",
    "if",
    "advice",
    "other",
    "past",
}


def affirmed_spans(text: str) -> Iterator[Words]:
    """Unread words that the patient says of themselves, in no sentence that denies or supposes.
    Also those of present symptoms, which a model may know though it lacks the symptom."""
    found = _extractor().read(text)
    yield from (words_of(quote) for _, status, _, quote, _ in found if status == "present")
    for passage in split_passages(text):
        if passage.doctor or passage.setting != "today":
            continue
        words, is_affirmed = words_of(passage.text), True
        for clause in _extractor().scanner.clauses(words, {}):
            is_affirmed &= clause.kinds.isdisjoint(_NOT_AFFIRMED)
            if is_affirmed:
                yield from (words[start:end] for start, end in clause.unread_spans())
            is_affirmed |= clause.ending != "comma"


@cache
def _extractor() -> OfflineExtractor:
    return OfflineExtractor()
