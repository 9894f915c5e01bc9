"""What a reply says about the symptoms that were asked about and that it doesn't name."""

from collections.abc import Collection

from spkgdiag.extraction.offline.denial import SCOPES
from spkgdiag.extraction.offline.scanner import Clause
from spkgdiag.extraction.words import Words
from spkgdiag.records.schema import Status

_MOST_WORDS_BEFORE = 3
_ANSWERS: dict[str, Status] = {
    **{kind: status for kind, (status, _) in SCOPES.items()},
    "nope": "absent",
    "gone": "absent",
    "yes": "present",
    "has": "present",
    "me": "present",
}


def answer(clauses: list[Clause], asked_words: Collection[Words], names_one: bool) -> Status | None:
    """`names_one` says that the reply names an asked symptom, which its "yes" is then about."""
    if any(cue.kind == "only" for clause in clauses if clause.mentions for cue in clause.cues):
        return "absent"
    opening = [clause for clause in clauses[:3] if clause.start < clause.end]
    status: Status | None = None
    for clause in opening:
        if clause.mentions or clause.ending == "question":
            break
        said = _short_answer(clause, asked_words)
        # "Yeah, no" and "嗯，没有" are denials.
        if said and (status is None or clause.end - clause.start <= _MOST_WORDS_BEFORE):
            status = said
        if status in ("absent", "uncertain") or (status and clause.ending != "comma"):
            break
    return None if names_one and status == "present" else status


def _short_answer(clause: Clause, asked_words: Collection[Words]) -> Status | None:
    early = (cue for cue in clause.cues if cue.start - clause.start <= _MOST_WORDS_BEFORE)
    said = {_ANSWERS.get(cue.kind) for cue in early}
    if any(piece.words in asked_words for piece in clause.pieces):
        said.add("present")
    by_priority: tuple[Status, ...] = ("uncertain", "absent", "present")
    return next((status for status in by_priority if status in said), None)
