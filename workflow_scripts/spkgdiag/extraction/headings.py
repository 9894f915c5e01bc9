"""The headings of a note, and so its sections."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from spkgdiag.extraction.search import Hit, PhraseSearch, fold
from spkgdiag.extraction.turns import Turn, is_dialogue
from spkgdiag.extraction.wordlist import read_all

VERDICT_SECTIONS = ("diagnosis", "assessment", "plan")

_LETTER = re.compile(
    r"(?:^|(?<=[.;。；|] )|(?<=[.;。；]))[ \t*#]{0,8}([SOAPQsoapq])\**[:：)]", re.M
)
_AFTER_LETTER = re.compile("[:：)]")
_PULSE = re.compile(r" *\d\d")
_LETTER_KINDS = {"S": "opening", "O": "section", "A": "assessment", "P": "plan"}
_DECORATION = " \t*#_=-[【(（<>0123456789.、)）一二三四五六七八九十"
_CLOSED = re.compile(r"[*_ \t]{0,4}(?:[(（][^)）\n]{0,20}[)）] ?)?[:：]|[】\]]")
_DASHED = re.compile(r"[*_= \t\r]{0,8}(?:\n|$)| ?[-–—=] ")
_NEEDS_NO_MARK = re.compile(r"(?i:[pfds]m?hx|pmh|hpc|hpi|ddx)|FH|DH|SH|PC")
_MAY_HEAD = re.compile(r"[:：】\]\n–—=-]")
_NEXT_ITEM = r"[ \t]*+(?:[-*•]|\d[.)]|(?i:mother|father|mum|mom|dad|sister|brother))"
_SENTENCE = re.compile(r".*?(?:\. |。|$)")
_LINES = re.compile(rf"[\W_]*+(?:[^\n]*+\n(?={_NEXT_ITEM}))*+[^\n]*")
_PARAGRAPH = re.compile(r"(?s)[\W_]*+.*?(?:\n[ \t\r]*\n|$)")
_LOOK_BACK = 12


class Section(NamedTuple):
    kind: str
    """The head of its row in `wordlists/headings_*.tsv`. Text under no heading is a `section`."""
    start: int
    """Of its heading, decoration and all."""
    body: int
    end: int


def split_sections(text: str, turns: Sequence[Turn]) -> list[Section]:
    """The sections, which tile the text. A turn of a dialogue ends one."""
    headings = list(_headings(text, turns))
    if not headings:
        return [Section("section", 0, 0, len(text))]
    openings = [turn.opening for turn in turns[1:]] if is_dialogue(turns) else []
    sections, position, is_lined = [], 0, "\n" in text
    ends = [*(heading.start for heading in headings[1:]), len(text)]
    for heading, end in zip(headings, ends, strict=True):
        if (next_turn := bisect_right(openings, heading.start)) < len(openings):
            end = min(end, openings[next_turn])
        if heading.kind == "background":
            end = _background_end(text, heading.end, end, is_lined)
        if position < heading.start:
            sections.append(Section("section", position, position, heading.start))
        sections.append(Section(heading.kind, heading.start, heading.end, position := end))
    return [*sections, Section("section", position, position, len(text))]


def is_heading(wording: str) -> bool:
    return fold(wording) in _kinds()


def _headings(text: str, turns: Sequence[Turn]) -> Iterator[Hit]:
    """In order, each from where its decoration starts."""
    dialogue = is_dialogue(turns)
    if dialogue and not _has_more_than_turns(text, turns):
        return
    headings: list[Hit] = []
    may_have_one = text[:2].isupper() or _MAY_HEAD.search(text)
    for hit in _search().find_unmasked(text) if may_have_one else ():
        last = headings[-1].end if headings else 0
        if hit.end <= last:
            continue
        turn = turns[bisect_right(turns, hit.start, key=lambda turn: turn.opening) - 1]
        # In a patient's turn, `diagnosis:` quotes an earlier visit.
        is_quoted = dialogue and turn.speaker == "patient" and last < turn.start
        start = hit.start - len(_decoration(text, hit.start))
        if _is_set_off(text, start, hit, inline=not is_quoted):
            headings.append(hit._replace(start=max(start, last)))
    yield from sorted(headings + _soap_letters(text, bool(headings), dialogue))


def _has_more_than_turns(text: str, turns: Sequence[Turn]) -> bool:
    """Most dialogues are a line a turn with no further colon, which spares the search."""
    spoken = "".join([text[turn.start : turn.end].rstrip() for turn in turns])
    return turns[0].start == 0 or any(mark in spoken for mark in ":：】\n")


def _is_set_off(text: str, start: int, hit: Hit, inline: bool) -> bool:
    opens_line = start == 0 or text[start - 1] == "\n"
    if _CLOSED.match(text, hit.end):
        # "Denies these symptoms: ..." is one sentence, but a verdict is one wherever it stands.
        opens_sentence = not text[max(start - 2, 0) : start].strip()[-1:].isalpha()
        stands_out = hit.kind in VERDICT_SECTIONS or text[hit.start : hit.end].isupper()
        return opens_line or (inline and (opens_sentence or stands_out))
    is_marked = _DASHED.match(text, hit.end) or _NEEDS_NO_MARK.fullmatch(text, hit.start, hit.end)
    is_bullet = text[start : hit.start].strip() in ("-", "*") and text[hit.start - 1] == " "
    return opens_line and bool(is_marked) and not is_bullet


def _background_end(text: str, start: int, end: int, is_lined: bool) -> int:
    """After the paragraph below the heading, or its own line and any list under that. In a note
    that is all one line, after its sentence."""
    if not re.match(r"[^\w\n]*\w", text[start : start + 30]):
        extent = _PARAGRAPH
    else:
        extent = _LINES if is_lined else _SENTENCE
    body = extent.match(text, start, end)
    return body.end() if body else end


@cache
def _kinds() -> dict[str, str]:
    return {wording: kind for kind, wordings in read_all("headings") for wording in wordings}


@cache
def _search() -> PhraseSearch:
    return PhraseSearch((kind, wording) for wording, kind in _kinds().items())


def _decoration(text: str, start: int) -> str:
    """The numbering and markup that stand between a heading and the start of its line."""
    before = text[max(start - _LOOK_BACK, 0) : start]
    bare = before.rstrip(_DECORATION)
    if bare.endswith("\n") or (not bare and start <= _LOOK_BACK):
        return before[len(bare) :]
    return before[len(before.rstrip("*[【")) :]


def _soap_letters(text: str, has_headings: bool, dialogue: bool) -> list[Hit]:
    """`A:` and `P:` are headings only in a note: they also stand for answer, patient and pulse."""
    if not _AFTER_LETTER.search(text):
        return []
    marks = [mark for mark in _LETTER.finditer(text) if not _is_pulse(text, mark)]
    letters = {mark[1].upper() for mark in marks}
    is_note = letters & {"S", "O"} or (not dialogue and (has_headings or letters == {"A", "P"}))
    if not is_note or "Q" in letters:
        return []
    marks = [mark for mark in marks if not (dialogue and mark[1] in "Pp")]
    return [Hit(mark.start(), mark.end(), _LETTER_KINDS[mark[1].upper()]) for mark in marks]


def _is_pulse(text: str, mark: re.Match[str]) -> bool:
    return mark[1] in "Pp" and bool(_PULSE.match(text, mark.end()))
