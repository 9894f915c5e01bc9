"""A turn as clauses, each with its cues and the symptoms that it mentions.

These and their like are made by the million, which structs do several times faster than classes.
"""

from collections.abc import Collection, Iterator

from msgspec import Struct

from spkgdiag.extraction.offline.pairing import Mention, Piece

SHORT = 12
"""So many words may hold a bare question or denial, and little else."""


class Cue(Struct, gc=False):
    start: int
    end: int
    kind: str
    """The head of its row in `wordlists/cues_*.tsv`."""


class Clause(Struct, gc=False):
    start: int
    end: int
    ending: str
    cues: list[Cue]
    pieces: list[Piece]
    mentions: list[Mention]
    kinds: set[str]
    """Of its cues."""
    after: int = 0
    """Where the words that end it end."""

    def first(self, kinds: Collection[str]) -> Cue | None:
        if self.kinds.isdisjoint(kinds):
            return None
        return next(cue for cue in self.cues if cue.kind in kinds)

    def unread_spans(self) -> Iterator[tuple[int, int]]:
        """The stretches that hold no mention and no cue. Mined phrases come from these alone."""
        read = [(c.start, c.end) for c in self.cues] + [(m.start, m.end) for m in self.mentions]
        position = self.start
        for start, end in sorted(read):
            if position < start:
                yield position, start
            position = max(position, end)
        if position < self.end:
            yield position, self.end
