"""Where in a text the words of its findings stand. A finding has only their spelling."""

import re
from collections.abc import Iterable
from itertools import groupby

from spkgdiag.extraction.words import is_han


def places_of(quotes: Iterable[str], text: str) -> dict[str, list[range]]:
    """As whole words. The "pain" of "chest pain" is left to that, if it stands anywhere else."""
    places: dict[str, list[range]] = {}
    taken = bytearray(len(text))
    for _, alike in groupby(sorted({*quotes}, key=len, reverse=True), len):
        found = {quote: _occurrences(quote, text) for quote in alike}
        for quote, every in found.items():
            places[quote] = [at for at in every if not all(taken[at.start : at.stop])] or every
        for place in (place for every in found.values() for place in every):
            taken[place.start : place.stop] = b"\1" * len(place)
    return places


def without_places(text: str, places: Iterable[range]) -> str:
    pieces, position = [], 0
    for place in sorted(places, key=lambda place: place.start):
        pieces.append(text[position : place.start])
        position = max(position, place.stop)
    return " ".join([*pieces, text[position:]])


def _occurrences(quote: str, text: str) -> list[range]:
    if not quote.strip():
        return []
    found = re.finditer(r"\s+".join(map(re.escape, quote.split())), text, re.IGNORECASE)
    places = (range(*match.span()) for match in found)
    return [at for at in places if _is_edge(text, at.start) and _is_edge(text, at.stop)]


def _is_edge(text: str, position: int) -> bool:
    around = text[max(position - 1, 0) : position + 1]
    return len(around) < 2 or not around.isalpha() or any(map(is_han, around))
