"""What a reply says about the symptoms that were asked about and that it doesn't name."""

from spkgdiag.extraction.offline.denial import SCOPES
from spkgdiag.extraction.offline.scanner import Clause
from spkgdiag.records.schema import Status

# "I haven't noticed any" is an answer; "I didn't take the tablets you gave me" is not.
_MOST_WORDS_AROUND = 3
_BY_PRIORITY: tuple[Status, ...] = ("uncertain", "absent", "present")
_ANSWERS: dict[str, Status] = {
    **{kind: status for kind, (status, _) in SCOPES.items()},
    "nope": "absent",
    "gone": "absent",
    "it is gone": "absent",
    "yes": "present",
    "has": "present",
    "me": "present",
}


def answer(clauses: list[Clause], names_one: bool) -> Status | None:
    """`names_one` says that the reply names an asked symptom, which its "yes" is then about."""
    if any(cue.kind == "only" for clause in clauses if clause.mentions for cue in clause.cues):
        return "absent"
    status: Status | None = None
    for clause in clauses[:4]:
        if clause.mentions or clause.ending == "question" or (names_one and clause.pieces):
            break
        if any(cue.kind == "other" for cue in clause.cues):
            continue
        # "Yeah, no" and "嗯，没有" are denials; "yes, not at night" is not.
        if status is None or not any(cue.end < clause.end for cue in clause.cues):
            status = _short_answer(clause) or status
        if status in ("absent", "uncertain") or (status and clause.ending != "comma"):
            break
    return None if names_one and status == "present" else status


def _short_answer(clause: Clause) -> Status | None:
    said = {
        _ANSWERS.get(cue.kind)
        for cue in clause.cues
        if cue.start - clause.start <= _MOST_WORDS_AROUND
        and (cue.kind in ("yes", "denies", "unsure") or clause.end - cue.end <= _MOST_WORDS_AROUND)
    }
    return next((status for status in _BY_PRIORITY if status in said), None)
