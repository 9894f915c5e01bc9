"""A patient's text as the model read it, for a person to check."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise

import polars as pl

from spkgdiag.diagnosis.answers import Finding, Piece, Reading
from spkgdiag.extraction.markup import plain_texts
from spkgdiag.extraction.mentions import places_of
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.extraction.verdict.statements import sentences

Statuses = Callable[[range], dict[str, str]]
"""Of the symptoms in the sentence around a place, were it read alone."""


def reading_of(original: str, findings: list[Finding], preprocessor: Preprocessor) -> Reading:
    text: str = plain_texts(pl.Series([original]))[0]
    cut, cuts = bytearray(len(text)), preprocessor.verdicts.withheld(text)
    for span in cuts:
        cut[span.start : span.stop] = b"\1" * len(span)
    places = places_of((found.quote or "" for found in findings), text)
    statuses, marks = _sentence_reader(text, preprocessor), []
    for found in findings:
        every = places[found.quote or ""]
        kept = [place for place in every if not cut[place.start]]
        marks += [(place, found.symptom) for place in _telling(kept or every, found, statuses)]
    spans = range(len(text)), *cuts, *(place for place, _ in marks)
    edges = sorted({edge for span in spans for edge in (span.start, span.stop)})
    named = defaultdict[int, list[str]](list)
    for place, symptom in sorted(marks, key=lambda mark: len(mark[0])):
        for position in place:
            named[position].append(symptom)
    pieces = [
        Piece(text[a:b], bool(cut[a]), [*dict.fromkeys(named[a])]) for a, b in pairwise(edges)
    ]
    return Reading(pieces, findings)


def _telling(places: Sequence[range], found: Finding, statuses: Statuses) -> Sequence[range]:
    """Of several uses of its words, those that say what the finding does. So "no cough then" is
    not marked as present for a later cough. An answered question is the last that names it."""
    if len(places) < 2:
        return places
    agreeing = [at for at in places if statuses(at).get(found.symptom) == found.status]
    return agreeing or ([at for at in places if found.symptom in statuses(at)] or places)[-1:]


def _sentence_reader(text: str, preprocessor: Preprocessor) -> Statuses:
    spans = list(sentences(text, 0, len(text)))

    @cache
    def read(sentence: range) -> dict[str, str]:
        rows = preprocessor.rules.read(text[sentence.start : sentence.stop])
        return {name: status for name, status, *_ in rows}

    return lambda place: read(spans[bisect_right(spans, place.start, key=lambda s: s.start) - 1])
