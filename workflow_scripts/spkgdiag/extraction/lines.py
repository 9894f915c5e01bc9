"""What the arrangement of lines and marks means. The text keeps its length, so that a position in
the result is one in the original."""

import re

from spkgdiag.extraction.wordlist import cue_kinds
from spkgdiag.extraction.words import words_of

_BULLET = r"[ \t]*+(?:[-–*•●▪◦·o]|\d\d?[.)])[ \t]++"
_UNFINISHED = (
    "a|an|the|any|some|no|nor|not|or|and|but|of|for|with|without|to|in|on|at|from|by|if|that|his|"
    "her|my|is|was|has|have|had|denies|denied|deny|reports|không|hay|hoặc|và|bị|có"
)
_ENDS_UNFINISHED = re.compile(rf"(?:\b(?:{_UNFINISHED})|n['’]t|[,/、，])\s*$", re.IGNORECASE)
_ANSWERED = re.compile(r"[:=\t?–-]\s*\w+\s*$|^\W*no\W*$|^[^,]{1,30}\bno\s*$", re.IGNORECASE)
_GOES_ON = re.compile(r"\s*(?:or|nor|and|of|with|hay|hoặc)\b")
_STARTS_ANEW = rf"{_BULLET}|[ \t\r]*+(?:\n|$)|[^\n:：,.]{{1,40}}+[:：]|[ \t]*+[\[(#☐☑☒+-]"
_BREAK = re.compile(rf"\n(?<![.?!。？！\n]\n)(?!{_STARTS_ANEW})")
_SHORTEST_WRAPPED, _SHORTEST_FULL = 20, 60
_ITEMS = rf"(?:(?:{_BULLET}[^\n:]*+(?:\n|$))++|(?:[^\n:.]{{2,40}}+(?:\n|$))++)"
_LIST = re.compile(
    rf"[:：-][ \t\r*]*+\n(?:[ \t\r]*+\n)?{_ITEMS}"
    rf"|\n(?:(?<=(?i:negatives)\n)|(?<=(?i:denies)\n)|(?<=\*\*\n)){_ITEMS}"
    r"|:(?:[^\n:.;]{2,40}+;)++[^\n:.;]{2,40}+(?![^\n.])"
)
_GOVERNING = {"denies", "gone", "no", "minus", "if", "advice", "doubt", "ask", "past", "other"}
_SIGN = re.compile(
    r"(?P<minus>[(\[（] ?[-–−－] ?[)\]）]|\[ ?\]|\( \)|(?<!\w)[-–]ve\b|(?<=\w)-ve\b"
    r"|(?<![\d ])°|(?<=\D )°"
    r"|(?<=[:=]) ?[-–0](?=[ \t\r]*+(?:[,;\n]|$)))"
    r"|(?P<plus>[(\[（] ?(?:[+＋]+|[xX✓✔]) ?[)\]）]|\+ve\b)"
    r"|(?P<doubt>(?<![^\s:(,])\?++(?=[^\W\d]))"
    r"|(?P<filler>\((?i:y/n|yes/no)\)|\.{4,})"
)
# Apart, each is found by its first character, which is many times quicker.
_SIGN_STARTS = [
    *map(re.compile, (r"[\[(（°]", r"ve(?<=[-–+]ve)", r"[:=] ?[-–0]", r"\?\w", r"\.\.\.\."))
]
_BARE_PLUS = re.compile(r"(?<![\w+])\+(?=[^\W\d])|(?<=[^\W\d]) ?\+(?=[,;.]|\s*$)", re.M)
_BARE_MINUS = re.compile(
    r"(?<![^\s,;:])-(?=[^\W\d])|(?<=\w)-(?=[,;.]|\s*$)|(?<= )-(?=[,;.]|\s*$)", re.M
)
_MARKS = {"minus": "−", "plus": "⊕", "doubt": "¿", "filler": " "}


def flowing(text: str) -> str:
    """With wrapped lines joined, and a list under a line such as "Denies:" as one sentence."""
    if "\n" not in text and ";" not in text:
        return text
    return _BREAK.sub(_unwrapped, _LIST.sub(_listed, text))


def with_signs(text: str) -> str:
    """With `(-)`, `+ve`, `[x]`, `?rash` and their like as runs of one mark, which is a word."""
    if any(start.search(text) for start in _SIGN_STARTS):
        text = _SIGN.sub(lambda sign: _MARKS[str(sign.lastgroup)] * len(sign[0]), text)
    # A hyphen is a bullet or a dash, except among plus signs: "+cough -fever".
    return _BARE_MINUS.sub("−", text) if "+" in text and _BARE_PLUS.search(text) else text


def _line_before(text: str, end: int) -> str:
    return text[text.rfind("\n", 0, end) + 1 : end]


def _listed(block: re.Match[str]) -> str:
    words = words_of(re.split(r"[.?!]", _line_before(block.string, block.start())[-120:])[-1])
    phrases = (words[at : at + size] for at in range(len(words)) for size in (1, 2, 3))
    if _GOVERNING.isdisjoint(map(cue_kinds().get, phrases)):
        return block[0]
    items = re.sub(f"(?m)^{_BULLET}", lambda bullet: " " * len(bullet[0]), block[0])
    first, last = len(items) - len(items.lstrip(":：*- \t\r\n")), len(items.rstrip())
    inside = re.sub(r"[.;]?[ \t\r]*+\n|;", lambda end: ",".ljust(len(end[0])), items[first:last])
    return items[:first].replace("\n", " ") + inside + items[last:]


def _unwrapped(line_break: re.Match[str]) -> str:
    text, at = line_break.string, line_break.start()
    line, following = _line_before(text, at).strip(), text[at + 1 : at + 20].lstrip(" \t>")
    tail = line[-60:]
    if not (line and following) or line[-1] in ".?!:。？！：":
        return "\n"
    if _GOES_ON.match(following) or (_ENDS_UNFINISHED.search(tail) and not _ANSWERED.search(tail)):
        return " "
    # A line that was typed as an item is short, or the next starts with a capital.
    has_sentences = not line.islower() or (text[0].isupper() and text.endswith("."))
    is_prose = has_sentences and len(line) >= _SHORTEST_WRAPPED
    is_full = len(line) >= _SHORTEST_FULL
    goes_on = following[0].islower() or (is_full and line.isupper())
    return " " if goes_on and (is_prose or is_full) else "\n"
