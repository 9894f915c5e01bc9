"""What a reply says about the symptoms that were asked about and that it doesn't name."""

from spkgdiag.extraction.offline.denial import SCOPES
from spkgdiag.extraction.offline.scanner import Clause
from spkgdiag.extraction.words import Words, is_han
from spkgdiag.records.schema import Status

# "I haven't noticed any" is an answer; "I didn't take the tablets you gave me" is not.
_MOST_WORDS_AROUND = 3
_BY_PRIORITY: tuple[Status, ...] = ("uncertain", "absent", "present")
_OPENING_ANSWERS = {"yes", "denies", "unsure", "none of them"}
_ANSWERS: dict[str, Status] = {
    **{kind: status for kind, (status, _) in SCOPES.items()},
    "nope": "absent",
    "none of them": "absent",
    "gone": "absent",
    "it is gone": "absent",
    "yes": "present",
    "has": "present",
    "me": "present",
}


def answer(words: Words, clauses: list[Clause], names_one: bool) -> Status | None:
    """`names_one` says that the reply names an asked symptom, which its "yes" is then about."""
    if any("only" in clause.kinds and clause.mentions for clause in clauses):
        return "absent"
    status: Status | None = None
    for clause in clauses[:4]:
        if clause.mentions or clause.ending == "question" or (names_one and clause.pieces):
            break
        if "other" in clause.kinds:
            continue
        # "Yeah, no" and "嗯，没有" are denials; "yes, not at night" is not.
        if status is None or not any(cue.end < clause.end for cue in clause.cues):
            status = _short_answer(clause, words) or status
        if status in ("absent", "uncertain") or (status and clause.ending != "comma"):
            break
    return None if names_one and status == "present" else status


def _short_answer(clause: Clause, words: Words) -> Status | None:
    # Two characters already make a subject or an object: 没有受凉 denies something else.
    around = 1 if clause.cues and is_han(words[clause.start]) else _MOST_WORDS_AROUND
    said = {
        _ANSWERS.get(cue.kind)
        for cue in clause.cues
        if cue.start - clause.start <= _MOST_WORDS_AROUND
        and (cue.kind in _OPENING_ANSWERS or clause.end - cue.end <= around)
    }
    return next((status for status in _BY_PRIORITY if status in said), None)
