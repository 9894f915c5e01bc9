"""Where in a consultation the verdict is given."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from spkgdiag.extraction.headings import VERDICT_SECTIONS
from spkgdiag.extraction.lexicon import built_in_lexicon
from spkgdiag.extraction.search import Hit
from spkgdiag.extraction.verdict.statements import Force
from spkgdiag.extraction.verdict.stretches import (
    Stretch,
    history_start,
    split_stretches,
    weigh,
    within,
)
from spkgdiag.extraction.wordlist import is_content
from spkgdiag.extraction.words import words_of

_QUESTIONS_TO_RESUME = {Force.HINT: 3, Force.VERDICT: 6}
"""So many questions after a remark show that the history is still being taken."""
_SHORTEST_ECHO = 5


def mark_verdict(text: str, hits: Sequence[Hit]) -> list[Stretch]:
    """The text's stretches. `hits` are its disease names and the phrases of `CUES`, in order."""
    stretches = list(split_stretches(text, hits))
    history = history_start(stretches)
    for stretch in stretches[:history]:
        weigh(text, stretch, hits)
        stretch.withheld = stretch.section in VERDICT_SECTIONS or stretch.force == Force.FINAL
    _weigh_in_turn(text, stretches[history:], hits)
    _mark_closing(text, stretches[history:])
    _withhold(stretches[history:])
    return stretches


def _weigh_in_turn(text: str, stretches: Sequence[Stretch], hits: Sequence[Hit]) -> None:
    """Up to the one that is final."""
    has_listened, remarked = False, set[str]()
    heard, heard_to = set[str](), 0
    for stretch in stretches:
        weigh(text, stretch, hits)
        if stretch.section in VERDICT_SECTIONS:
            stretch.force = Force.FINAL
        if stretch.force == Force.FINAL:
            return
        # Before the patient speaks, a name is a greeting: "Welcome to the asthma clinic".
        if not has_listened and stretch.force < Force.VERDICT:
            stretch.force, stretch.verdict = Force.NONE, None
        if heard_to:
            repeats = not remarked.isdisjoint(words_of(text[stretch.start : stretch.end]))
            stretch.echoes = repeats or _names_illness(hits, stretch)
        if stretch.force >= Force.HINT:
            heard.update(words_of(text[heard_to : stretch.start]))
            new = set(words_of(text[stretch.verdict : stretch.end])) - heard
            remarked.update(filter(_is_telling, new))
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


def _is_telling(word: str) -> bool:
    """Whether it could be the name of a disease or a drug."""
    is_long = len(word) >= _SHORTEST_ECHO
    return is_long and is_content(word) and word not in built_in_lexicon().words


def _names_illness(hits: Sequence[Hit], stretch: Stretch) -> bool:
    own = within(hits, stretch.start, stretch.end)
    return any(hit.kind in ("name", "disease", "drug") for hit in own)
