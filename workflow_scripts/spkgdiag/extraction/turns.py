"""Who says what in a dialogue.

Long texts are sent to a chat model, and cached, in parts that end at these turns. So a further way
to name a speaker belongs in `speakers.py`, where it makes nobody pay again.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

Speaker = Literal["doctor", "patient"]


def _either_form(names: str) -> str:
    return f"{names}|{unicodedata.normalize('NFD', names)}"


_DOCTOR = _either_form(
    r"doctor|physician|clinician|nurse|provider|gp|doc|dr\.?(?: [^\W\d]{2,20})?|"
    "bác sĩ|bác sỹ|bac si|y tá|điều dưỡng|bs|医生|醫生|医师|醫師|大夫|护士|護士"
)
_PATIENT = _either_form(
    "patient|parent|caregiver|carer|guardian|pt|bệnh nhân|benh nhan|người bệnh|người nhà|"
    "phụ huynh|bn|患者家属|患儿家长|患者|病人|患儿|家长|家長|家属|家屬"
)
_RELATIVE = _either_form("mother|father|mom|mum|dad|child|mẹ|bố|妈妈|爸爸|宝妈|母亲|父亲")
TIME = r"[\[(]?(?:\d{4}[-/]\d\d?[-/]\d\d?[ T])?\d\d?:\d\d(?::\d\d)?(?:\.\d{1,3})?(?: ?[ap]m)?[\])]?"
_COLON = rf"(?: ?\d)?(?: ?{TIME})?\**[ \t]{{0,3}}[:：]\**[ \t]*"
# Within a line "vitamin D:" and "mother: diabetes" name no speaker, so those names count only at
# its start or after a full stop.
_SPEAKER = re.compile(
    # Most places are ruled out at once: they are inside a word, or no colon follows.
    r"(?<!\w)(?=[^\n:：]{1,40}+[:：])(?:"
    rf"(?:^[ \t\ufeff>*-]*+(?:{TIME}[ \t-]*+)?\**|(?<=[.?!。？！])[ \t]*+(?:{TIME} ?)?)"
    rf"(?:(?P<doctor>{_DOCTOR}|d|医)|{_PATIENT}|{_RELATIVE}|p|患){_COLON}"
    rf"|(?<=[\s,;/|，；])(?:(?P<inline_doctor>{_DOCTOR})|{_PATIENT}){_COLON})",
    re.IGNORECASE | re.MULTILINE,
)
_ANY_COLON = re.compile("[:：]")


class Turn(NamedTuple):
    speaker: Speaker
    opening: int
    """Where the speaker's name starts, or the timestamp before it."""
    start: int
    """`text[start:end]` are the words."""
    end: int


def split_turns(text: str) -> list[Turn]:
    """The turns, in order. Text that names no speaker is the patient's."""
    marks = list(_marks(text))
    ends = [*(mark.start() for mark in marks), len(text)]
    turns = [Turn("patient", 0, 0, ends[0])] if text[: ends[0]].strip() else []
    for mark, end in zip(marks, ends[1:], strict=True):
        turns.append(Turn("doctor" if mark.lastgroup else "patient", mark.start(), mark.end(), end))
    return turns


def is_dialogue(turns: Sequence[Turn]) -> bool:
    return any(turn.speaker == "doctor" for turn in turns)


def _marks(text: str) -> Iterator[re.Match[str]]:
    """As `finditer`, but it skips to the next line with a colon."""
    position = 0
    while colon := _ANY_COLON.search(text, position):
        position = max(position, text.rfind("\n", position, colon.start()) + 1)
        if not (mark := _SPEAKER.search(text, position)):
            return
        yield mark
        position = mark.end()
