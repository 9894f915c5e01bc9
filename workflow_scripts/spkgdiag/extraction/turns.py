"""Who says what in a dialogue."""

import re
from typing import Literal, NamedTuple

Speaker = Literal["doctor", "patient"]

_SPEAKER = re.compile(
    r"^[ \t]*(?:(?P<doctor>doctor|dr|d|医生|bác sĩ)|patient|parent|p|患者|bệnh nhân)[ \t]*[:：][ \t]*",
    re.IGNORECASE | re.MULTILINE,
)


class Turn(NamedTuple):
    speaker: Speaker
    opening: int
    """Where the speaker's name starts."""
    start: int
    """`text[start:end]` are the words."""
    end: int


def split_turns(text: str) -> list[Turn]:
    """The turns, in order. Text that names no speaker is the patient's."""
    marks = list(_SPEAKER.finditer(text))
    ends = [*(mark.start() for mark in marks), len(text)]
    turns = [Turn("patient", 0, 0, ends[0])] if text[: ends[0]].strip() else []
    for mark, end in zip(marks, ends[1:], strict=True):
        turns.append(Turn("doctor" if mark["doctor"] else "patient", mark.start(), mark.end(), end))
    return turns
