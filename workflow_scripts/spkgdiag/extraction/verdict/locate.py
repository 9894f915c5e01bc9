"""Where in a consultation the verdict is given."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import Literal

from spkgdiag.extraction.headings import VERDICT_SECTIONS, split_sections
from spkgdiag.extraction.lexicon import built_in_lexicon
from spkgdiag.extraction.offline.passages import overlaps
from spkgdiag.extraction.search import Hit
from spkgdiag.extraction.turns import is_dialogue, split_turns
from spkgdiag.extraction.verdict.statements import Force, asks, doctor_force, note_force, sentences
from spkgdiag.extraction.wordlist import is_content
from spkgdiag.extraction.words import words_of

Voice = Literal["doctor", "patient", "note"]

_QUESTIONS_TO_RESUME = {Force.HINT: 3, Force.VERDICT: 6}
"""So many questions after a remark show that the history is still being taken."""
_SHORTEST_ECHO = 5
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
    withheld: bool = False


def mark_verdict(text: str, hits: Sequence[Hit]) -> list[Stretch]:
    """The text's stretches. `hits` are its disease names and the phrases of `CUES`, in order."""
    stretches = list(_stretches(text, hits))
    history = _history_start(stretches)
    for stretch in stretches[:history]:
        stretch.withheld = stretch.section in VERDICT_SECTIONS
    _weigh_in_turn(text, stretches[history:], hits)
    _mark_closing(text, stretches[history:])
    _withhold(stretches[history:])
    return stretches


def _stretches(text: str, hits: Sequence[Hit]) -> Iterator[Stretch]:
    turns = split_turns(text)
    dialogue, position = is_dialogue(turns), 0
    for turn, section, start, end in overlaps(turns, split_sections(text, turns)):
        is_spoken = dialogue and turn.opening < turn.start >= section.body
        whole = Stretch(turn.speaker if is_spoken else "note", section.kind, position, start, end)
        whole.asks = whole.voice == "doctor" and asks(text[start:end])
        position = end
        if is_spoken or not (_within(hits, start, end) or section.kind == "diagnosis"):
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


def _history_start(stretches: Sequence[Stretch]) -> int:
    """A verdict's heading may stand above the history."""
    starts = (at for at, s in enumerate(stretches) if s.section == "opening" or s.voice != "note")
    first = next(starts, 0)
    if first < len(stretches) and stretches[first].voice != "note":
        # "Doctor: Lee" at the top of a note is no turn.
        openings = (at for at, s in enumerate(stretches) if s.section == "opening")
        is_talk = any(stretch.voice == "patient" for stretch in stretches)
        return first if is_talk else next(openings, first)
    return first


def _weigh_in_turn(text: str, stretches: Sequence[Stretch], hits: Sequence[Hit]) -> None:
    """Up to the one that is final."""
    has_listened, remarked = False, set[str]()
    heard, heard_to = set[str](), 0
    for stretch in stretches:
        words = text[stretch.start : stretch.end]
        weigh(text, stretch, hits)
        if stretch.section in VERDICT_SECTIONS:
            stretch.force = Force.FINAL
        if stretch.force == Force.FINAL:
            return
        # Before the patient speaks, a name is a greeting: "Welcome to the asthma clinic".
        if not has_listened and stretch.force < Force.VERDICT:
            stretch.force, stretch.verdict = Force.NONE, None
        if heard_to:
            stretch.echoes = _names_illness(hits, stretch) or not remarked.isdisjoint(
                words_of(words)
            )
        if stretch.force >= Force.HINT:
            heard.update(words_of(text[heard_to : stretch.start]))
            remarked.update(
                filter(_is_telling, set(words_of(text[stretch.verdict : stretch.end])) - heard)
            )
            heard_to = stretch.start
        has_listened |= stretch.voice != "doctor"


def _withhold(stretches: Sequence[Stretch]) -> None:
    """All from a remark on, unless the doctor goes back to asking. Then the remark and the reply to
    it, and whatever echoes it."""
    remarks = [
        at for at, stretch in enumerate(stretches) if stretch.force >= Force.HINT or stretch.closes
    ]
    for at, end in pairwise([*remarks, len(stretches)]):
        needed = _QUESTIONS_TO_RESUME.get(stretches[at].force, len(stretches))
        resumes = sum(stretch.asks for stretch in stretches[at + 1 : end]) >= needed
        for stretch in stretches[at : at + 1 if resumes else end]:
            stretch.withheld = True
    # An answer is read with its question.
    for exchange in _exchanges(stretches):
        if any(stretch.withheld or stretch.echoes for stretch in exchange):
            for stretch in exchange:
                stretch.withheld = True


def _exchanges(stretches: Sequence[Stretch]) -> Iterator[Sequence[Stretch]]:
    """Each turn of the doctor's, with the patient's replies."""
    starts = [
        at
        for at, stretch in enumerate(stretches)
        if not at or stretch.voice != "patient" or stretch.force
    ]
    return (stretches[start:end] for start, end in pairwise([*starts, len(stretches)]))


def _mark_closing(text: str, stretches: Sequence[Stretch]) -> None:
    """Once the questions are over, whatever the doctor says may be a verdict in unknown words."""
    first_reply = next(
        (at for at, s in enumerate(stretches) if s.voice != "doctor"), len(stretches)
    )
    closing = takewhile(lambda stretch: not stretch.asks, reversed(stretches[first_reply:]))
    for stretch in closing:
        words = words_of(text[stretch.start : stretch.end]) if stretch.voice == "doctor" else ()
        stretch.closes = bool(stretch.force) or any(map(is_content, words))


def weigh(text: str, stretch: Stretch, hits: Sequence[Hit]) -> None:
    """Sets its `force` and `verdict`."""
    if not (own := _within(hits, stretch.start, stretch.end)):
        return
    if stretch.voice == "patient" and all(hit.kind != "anyone" for hit in own):
        return
    for sentence in sentences(text, stretch.start, stretch.end):
        shift, cues = sentence.start, _within(own, sentence.start, sentence.stop)
        if not cues or (stretch.voice == "patient" and all(c.kind != "anyone" for c in cues)):
            continue
        cues = [Hit(start - shift, end - shift, kind) for start, end, kind in cues]
        judge = doctor_force if stretch.voice == "doctor" else note_force
        if force := judge(text[shift : sentence.stop], cues):
            stretch.force = max(force, stretch.force)
            stretch.verdict = shift if stretch.verdict is None else stretch.verdict
        if force == Force.FINAL:
            return


def _is_telling(word: str) -> bool:
    """Whether it could be the name of a disease or a drug."""
    is_long = len(word) >= _SHORTEST_ECHO
    return is_long and is_content(word) and word not in built_in_lexicon().words


def _names_illness(hits: Sequence[Hit], stretch: Stretch) -> bool:
    own = _within(hits, stretch.start, stretch.end)
    return any(hit.kind in ("name", "disease", "drug") for hit in own)


def _within(hits: Sequence[Hit], start: int, end: int) -> Sequence[Hit]:
    return hits[bisect_left(hits, (start,)) : bisect_left(hits, (end,))]
