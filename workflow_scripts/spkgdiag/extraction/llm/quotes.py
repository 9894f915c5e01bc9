"""Finding a model's quote in the text."""

import unicodedata
from functools import cached_property

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


class QuoteFinder:
    """Forgives letter case, spacing, character width and how accents are encoded; no more."""

    def __init__(self, text: str) -> None:
        self.text = text

    def find(self, quote: str) -> str | None:
        """The slice of the text that `quote` copies."""
        quote = quote.strip()
        if not any(character.isalnum() for character in quote):
            return None
        if (start := self.text.find(quote)) >= 0 and not self._is_accent(start + len(quote)):
            return quote
        (folded, starts, ends), wanted = self._folded, _fold(quote)[0]
        at = folded.find(wanted)
        while at >= 0:
            if at in starts and at + len(wanted) in ends:
                return self.text[starts[at] : ends[at + len(wanted)]]
            at = folded.find(wanted, at + 1)
        return None

    def _is_accent(self, position: int) -> bool:
        return position < len(self.text) and unicodedata.combining(self.text[position]) > 0

    @cached_property
    def _folded(self) -> tuple[str, dict[int, int], dict[int, int]]:
        return _fold(self.text)


def _fold(text: str) -> tuple[str, dict[int, int], dict[int, int]]:
    """The folded text, and where its letters' starts and ends lie in the original."""
    bases = [at for at, character in enumerate(text) if not unicodedata.combining(character)]
    letters, starts, ends, length = [], {}, {}, 0
    for start, end in zip(bases, [*bases[1:], len(text)], strict=False):
        if letter := unicodedata.normalize("NFKD", text[start:end]).casefold().strip():
            letters.append(letter)
            starts[length] = start
            length += len(letter)
            ends[length] = end
    return "".join(letters).translate(_STRAIGHT_QUOTES), starts, ends
