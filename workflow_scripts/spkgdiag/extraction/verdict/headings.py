"""Which parts of a note come before its assessment and plan."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from spkgdiag.extraction.turns import Turn
from spkgdiag.extraction.verdict.search import Hit

HEADINGS = ("opening", "section", "diagnosis", "plan")
_VERDICTS = ("diagnosis", "plan")

_LETTER = re.compile(
    r"(?:^|(?<=[.;。；|] )|(?<=[.;。；]))[ \t*#]{0,8}([SOAPQsoapq])\**[:：)]", re.M
)
_PULSE = re.compile(r" *\d\d")
_LETTER_KINDS = {"S": "opening", "O": "section", "A": "plan", "P": "plan"}
_DECORATION = " \t*#_=-[【(（<>0123456789.、)）一二三四五六七八九十"
_CLOSED = re.compile(r"[*_ \t]{0,4}(?:[(（][^)）\n]{0,20}[)）] ?)?[:：]|[】\]]")
_DASHED = re.compile(r"[*_= \t\r]{0,8}(?:\n|$)| ?[-–—=] ")
_VALUE = re.compile(r"[\W_]*(?:[^\n]*\n|.*?(?:[.;] |[。；]|$))")
_LOOK_BACK = 12


def find_headings(text: str, hits: Sequence[Hit], turns: Sequence[Turn]) -> list[Hit]:
    """The hits that are set as headings, in order, each from where its decoration starts."""
    dialogue = is_dialogue(turns)
    headings: list[Hit] = []
    for hit in hits:
        last = headings[-1].end if headings else 0
        if hit.kind not in HEADINGS or hit.end <= last:
            continue
        turn = turns[bisect_right(turns, hit.start, key=lambda turn: turn.opening) - 1]
        # In a patient's turn, `diagnosis:` quotes an earlier visit.
        is_quoted = dialogue and turn.speaker == "patient" and last < turn.start
        start = hit.start - len(_decoration(text, hit.start))
        if _is_heading(text, start, hit.end, inline=not is_quoted):
            headings.append(hit._replace(start=start))
    return sorted(headings + _soap_letters(text, bool(headings), dialogue))


def is_dialogue(turns: Sequence[Turn]) -> bool:
    return any(turn.speaker == "doctor" for turn in turns)


def history_spans(text: str, headings: Sequence[Hit], turns: Sequence[Turn]) -> list[range]:
    """What may be read. A diagnosis at the top is a title, and the history after it is kept."""
    verdicts = [heading for heading in headings if heading.kind in _VERDICTS]
    if not verdicts:
        return [range(len(text))]
    first = verdicts[0]
    resume = _resumption(text, first, headings, turns)
    end = next((heading.start for heading in verdicts if heading.start >= resume), len(text))
    return [range(first.start), range(resume, end)]


def _resumption(text: str, verdict: Hit, headings: Sequence[Hit], turns: Sequence[Turn]) -> int:
    """Where the history starts, if that is after this heading; else the end of the text."""
    note = next((heading.start for heading in headings if heading.kind == "opening"), None)
    talk = next((turn.opening for turn in turns if turn.start > turn.opening), None)
    if note is not None and note < verdict.start:
        return len(text)
    starts = [note, talk if is_dialogue(turns) else None]
    if later := [start for start in starts if start is not None and start > verdict.start]:
        return min(later)
    value = _VALUE.match(text, verdict.end)
    is_title = verdict.kind == "diagnosis" and not text[: verdict.start].strip()
    return value.end() if value and is_title else len(text)


def _is_heading(text: str, start: int, end: int, inline: bool) -> bool:
    opens_line = start == 0 or text[start - 1] == "\n"
    if _CLOSED.match(text, end):
        return opens_line or inline
    return opens_line and bool(_DASHED.match(text, end))


def _decoration(text: str, start: int) -> str:
    """The numbering and markup that stand between a heading and the start of its line."""
    before = text[max(start - _LOOK_BACK, 0) : start]
    bare = before.rstrip(_DECORATION)
    if bare.endswith("\n") or (not bare and start <= _LOOK_BACK):
        return before[len(bare) :]
    return before[len(before.rstrip("*[【")) :]


def _soap_letters(text: str, has_headings: bool, dialogue: bool) -> list[Hit]:
    """`A:` and `P:` are headings only in a note: they also stand for answer, patient and pulse."""
    marks = [mark for mark in _LETTER.finditer(text) if not _is_pulse(text, mark)]
    letters = {mark[1].upper() for mark in marks}
    is_note = letters & {"S", "O"} or (not dialogue and (has_headings or letters == {"A", "P"}))
    if not is_note or "Q" in letters:
        return []
    marks = [mark for mark in marks if not (dialogue and mark[1] in "Pp")]
    return [Hit(mark.start(), mark.end(), _LETTER_KINDS[mark[1].upper()]) for mark in marks]


def _is_pulse(text: str, mark: re.Match[str]) -> bool:
    return mark[1] in "Pp" and bool(_PULSE.match(text, mark.end()))
