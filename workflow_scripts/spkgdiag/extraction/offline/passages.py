"""A text as passages that each have one voice and one setting."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from spkgdiag.extraction.headings import Section, split_sections
from spkgdiag.extraction.lines import flowing, with_signs
from spkgdiag.extraction.offline.claims import Setting
from spkgdiag.extraction.turns import Turn, split_turns

_SETTINGS: dict[str, Setting] = {"background": "background", "plan": "advice"}


class Passage(Struct, gc=False):
    original: str
    text: str
    """As long as the original, with its lines and signs made plain."""
    doctor: bool
    setting: Setting = "today"
    heading: str = ""


def split_passages(original: str) -> list[Passage]:
    turns, text = split_turns(original), with_signs(flowing(original))
    sections = split_sections(text, turns)
    if len(sections) == 1 and text == original:
        return [Passage(words := text[a:b], words, who == "doctor") for who, _, a, b in turns]
    return [
        Passage(
            original[start:end],
            text[start:end],
            turn.speaker == "doctor" and is_spoken(turn, section),
            _SETTINGS.get(section.kind, "today"),
            original[section.start : section.body].strip(" \t*#_=-[【"),
        )
        for turn, section, start, end in overlaps(turns, sections)
    ]


def is_spoken(turn: Turn, section: Section) -> bool:
    """A heading ends a turn, as in a note that opens with "Doctor: Lee"."""
    return turn.opening < turn.start >= section.body


def overlaps(
    turns: Sequence[Turn], sections: Sequence[Section]
) -> Iterator[tuple[Turn, Section, int, int]]:
    """Each stretch of words that lies in one turn and one section."""
    at = 0
    for turn in turns:
        while at < len(sections):
            section = sections[at]
            start, end = max(turn.start, section.body), min(turn.end, section.end)
            if start < end:
                yield turn, section, start, end
            if section.end > turn.end:
                break
            at += 1
