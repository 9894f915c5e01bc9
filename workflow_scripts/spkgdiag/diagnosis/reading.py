"""A patient's text as the model read it, for a person to check."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby

import polars as pl

from spkgdiag.diagnosis.answers import Finding, Piece, Reading
from spkgdiag.extraction.markup import plain_texts
from spkgdiag.extraction.mentions import places_of
from spkgdiag.extraction.offline.extractor import OfflineExtractor
from spkgdiag.extraction.offline.passages import split_passages
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.extraction.verdict.statements import sentences

Statuses = Callable[[range], dict[str, str]]
"""Of the symptoms in the sentence around a place, were it read alone."""


def reading_of(original: str, findings: list[Finding], preprocessor: Preprocessor) -> Reading:
    text: str = plain_texts(pl.Series([original]))[0]
    cut, named = bytearray(len(text)), dict[int, list[str]]()
    for span in preprocessor.verdicts.withheld(text):
        cut[span.start : span.stop] = b"\1" * len(span)
    marks = _marks(text, cut, findings, preprocessor.rules)
    for place, symptom in sorted(marks, key=lambda mark: len(mark[0])):
        for position in place:
            named.setdefault(position, []).append(symptom)
    runs = groupby(range(len(text)), lambda position: (cut[position], named.get(position, [])))
    pieces = [
        Piece("".join(text[position] for position in run), bool(is_cut), symptoms)
        for (is_cut, symptoms), run in runs
    ]
    return Reading(pieces, findings)


def _marks(
    text: str, cut: bytearray, findings: list[Finding], rules: OfflineExtractor
) -> list[tuple[range, str]]:
    quotes = {found.symptom: found.quote or "" for found in findings}
    places = places_of(quotes.values(), text)
    if not all(places.values()):  # The verdict cut rewords some of the reports that it keeps.
        uncut = {name: quote for name, _, _, quote, _ in rules.read(text)}
        quotes = {name: own if places[own] else uncut.get(name, "") for name, own in quotes.items()}
        places = places_of(quotes.values(), text)
    statuses, marks = _sentence_reader(text, rules), []
    for found in {found.symptom: found for found in findings}.values():
        every = places[quotes[found.symptom]]
        kept = [place for place in every if not cut[place.start]]
        marks += [(place, found.symptom) for place in _telling(kept or every, found, statuses)]
    return marks


def _telling(places: Sequence[range], found: Finding, statuses: Statuses) -> Sequence[range]:
    """Of several uses of its words, those that say what the finding does. So "no cough then" is
    not marked as present for a later cough. An answered question is the last that names it."""
    if len(places) < 2:
        return places
    agreeing = [at for at in places if statuses(at).get(found.symptom) == found.status]
    return agreeing or ([at for at in places if found.symptom in statuses(at)] or places)[-1:]


def _sentence_reader(text: str, rules: OfflineExtractor) -> Statuses:
    spans = list(sentences(text, 0, len(text)))

    @cache
    def read(sentence: range) -> dict[str, str]:
        # Once, or a relative in a lone sentence would be taken for the patient.
        heard = rules.follow_once(split_passages(text[sentence.start : sentence.stop]))
        return {name: said.status for name, said in heard.statements.items()}

    return lambda place: read(spans[bisect_right(spans, place.start, key=lambda s: s.start) - 1])
