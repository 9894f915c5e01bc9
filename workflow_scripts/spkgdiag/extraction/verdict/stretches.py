"""A consultation as the stretches that the verdict cut keeps or withholds."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from spkgdiag.extraction.headings import split_sections
from spkgdiag.extraction.offline.passages import is_spoken, overlaps
from spkgdiag.extraction.search import Hit
from spkgdiag.extraction.turns import is_dialogue, split_turns
from spkgdiag.extraction.verdict.statements import Force, asks, doctor_force, note_force, sentences

Voice = Literal["doctor", "patient", "note"]
_TITLE = re.compile(r"[\W_]*(?:[^\n]*\n|.*?(?:[.;] |[。；]|$))")


@dataclass(slots=True)
class Stretch:
    """A turn, a section, or a sentence of a note."""

    voice: Voice
    section: str
    opening: int
    """Of its speaker's name or its heading."""
    start: int
    end: int
    force: Force = Force.NONE
    verdict: int | None = None
    """Where the sentence that has that force starts."""
    asks: bool = False
    echoes: bool = False
    """Whether it names a disease or a drug, or repeats a new word, after a remark that did."""
    closes: bool = False
    """Whether it says something after the doctor's last question."""
    withheld: bool = False


def split_stretches(text: str, hits: Sequence[Hit]) -> Iterator[Stretch]:
    turns = split_turns(text)
    dialogue, position = is_dialogue(turns), 0
    for turn, section, start, end in overlaps(turns, split_sections(text, turns)):
        is_talk = dialogue and is_spoken(turn, section)
        whole = Stretch(turn.speaker if is_talk else "note", section.kind, position, start, end)
        whole.asks = whole.voice == "doctor" and asks(text[start:end])
        position = end
        if is_talk or not (within(hits, start, end) or section.kind == "diagnosis"):
            yield whole
        elif section.kind == "diagnosis" and not whole.opening:
            yield from _title_and_rest(text, whole)
        else:
            for sentence in filter(None, sentences(text, start, end)):
                opening = whole.opening if sentence.start == start else sentence.start
                yield Stretch("note", section.kind, opening, sentence.start, sentence.stop)


def _title_and_rest(text: str, whole: Stretch) -> Iterator[Stretch]:
    """A diagnosis at the very top is a title, and what follows it is the history."""
    title = _TITLE.match(text, whole.start, whole.end)
    yield replace(whole, end=(end := title.end() if title else whole.end))
    for sentence in filter(None, sentences(text, end, whole.end)):
        yield Stretch("note", "opening", sentence.start, sentence.start, sentence.stop)


def history_start(stretches: Sequence[Stretch]) -> int:
    """A verdict's heading may stand above the history."""
    starts = (at for at, s in enumerate(stretches) if s.section == "opening" or s.voice != "note")
    first = next(starts, 0)
    if first < len(stretches) and stretches[first].voice != "note":
        # "Doctor: Lee" at the top of a note is no turn.
        openings = (at for at, s in enumerate(stretches) if s.section == "opening")
        is_talk = any(stretch.voice == "patient" for stretch in stretches)
        return first if is_talk else next(openings, first)
    return first


def weigh(text: str, stretch: Stretch, hits: Sequence[Hit]) -> None:
    """Sets its `force` and `verdict`."""
    if not (own := within(hits, stretch.start, stretch.end)):
        return
    if stretch.voice == "patient" and all(hit.kind != "anyone" for hit in own):
        return
    for sentence in sentences(text, stretch.start, stretch.end):
        shift, cues = sentence.start, within(own, sentence.start, sentence.stop)
        if not cues or (stretch.voice == "patient" and all(c.kind != "anyone" for c in cues)):
            continue
        cues = [Hit(start - shift, end - shift, kind) for start, end, kind in cues]
        judge = doctor_force if stretch.voice == "doctor" else note_force
        if force := judge(text[shift : sentence.stop], cues):
            stretch.force = max(force, stretch.force)
            stretch.verdict = shift if stretch.verdict is None else stretch.verdict
        if force == Force.FINAL:
            return


def within(hits: Sequence[Hit], start: int, end: int) -> Sequence[Hit]:
    return hits[bisect_left(hits, (start,)) : bisect_left(hits, (end,))]
