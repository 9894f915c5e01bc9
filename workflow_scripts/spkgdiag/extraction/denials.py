"""What one item of a list says: "cough", "no fever", "fever: no", "rash (-)".

Training, files to predict and typed lists all go through this.
"""

import re
from collections.abc import Callable

from spkgdiag.extraction.wordlist import cue_kinds, shorthand
from spkgdiag.extraction.words import Words, is_han, word_edges, words_of
from spkgdiag.records.cell_kinds import MARKS
from spkgdiag.records.schema import Status

Said = list[tuple[str, Status]]

_SIGNS = MARKS | dict.fromkeys(["-", "−", "–", "nil", "none", "无"], "absent")
_MARKED = [
    re.compile(r"(?P<name>.*?\S)['\"]?\s*(?:[:：=]|\s[-–]\s)\s*['\"]?(?P<mark>[^\s:=]+)"),
    re.compile(r"(?P<name>.*?\S)\s*[(（\[]\s*(?P<mark>[^\s()]+)\s*[)）\]]"),
    re.compile(r"[(（\[]\s*(?P<mark>[^\s()]+)\s*[)）\]]\s*(?P<name>.+)"),
    re.compile(r"(?P<name>.*?\S)\s*(?P<mark>\?|[+-]ve|[+−-])"),
    re.compile(r"(?P<mark>\?|[+-]ve\b|\+)\s*(?:for )?(?P<name>.+)"),
]
_ALTERNATIVES = re.compile(r" (?:or|nor|and|hay|hoặc|và) |[/或和及]", re.IGNORECASE)
_CUE_STATUSES: dict[str, Status] = {
    **dict.fromkeys(["denies", "no", "not", "gone", "minus"], "absent"),
    "doubt": "uncertain",
}
_LONGEST_CUE = 6
_LONGEST_ITEM = 200


def read_item(wording: str, is_symptom: Callable[[str], bool]) -> Said:
    """A symptom's own name may start as a denial does: "no appetite", "无力"."""
    said: Said = []
    if len(wording) <= _LONGEST_ITEM:
        said = _marked(wording, is_symptom)
        if not said and not is_symptom(wording):
            said = _worded(wording, is_symptom)
    return said or [(wording, "present")]


def _marked(wording: str, is_symptom: Callable[[str], bool]) -> Said:
    for pattern in _MARKED:
        if (parts := pattern.fullmatch(wording)) and (status := _SIGNS.get(parts["mark"].lower())):
            if status == "present":
                return read_item(parts["name"], is_symptom)
            return _each(parts["name"], "absent" if status == "absent" else "uncertain", is_symptom)
    return []


def _worded(wording: str, is_symptom: Callable[[str], bool]) -> Said:
    words, edges = words_of(wording), word_edges(wording)
    if meaning := " ".join(shorthand().get(words, ())):
        return _worded(meaning, is_symptom) or _each(meaning, "present", is_symptom)
    for size in range(min(_LONGEST_CUE, len(words) - 1), 0, -1):
        readings = (
            (words[:size], wording[edges[2 * size] :], _is_plain_denial(words[:size])),
            (words[-size:], wording[: edges[2 * (len(words) - size) - 1]], False),
        )
        for cue, rest, is_plain in readings:
            if status := _CUE_STATUSES.get(cue_kinds().get(cue, "")):
                said = _each(rest.strip(" :："), status, is_symptom)
                if is_plain or any(is_symptom(name) for name, _ in said):
                    return said
    return []


def _is_plain_denial(cue: Words) -> bool:
    """One that denies even a wording which no list knows. "Not passing urine" is a complaint."""
    is_one_character = len(cue) == 1 and is_han(cue[0])
    return cue == ("没", "有") or (cue_kinds().get(cue) == "denies" and not is_one_character)


def _each(wording: str, status: Status, is_symptom: Callable[[str], bool]) -> Said:
    """As in "no fever or chills"."""
    parts = [part.strip() for part in _ALTERNATIVES.split(wording) if part.strip()]
    is_list = not is_symptom(wording) and any(map(is_symptom, parts))
    return [(name, status) for name in (parts if is_list else [wording])]
