"""What a reply says about the symptoms that were asked about and that it doesn't name."""

from spkgdiag.extraction.offline.clauses import Clause
from spkgdiag.extraction.offline.scope import SCOPES, Reading
from spkgdiag.extraction.words import Words, is_han
from spkgdiag.records.schema import Status

# "I haven't noticed any" is an answer; "I didn't take the tablets you gave me" is not.
_MOST_WORDS_AROUND = 3
_MOST_CLAUSES = 5
_BY_PRIORITY: tuple[Status, ...] = ("uncertain", "absent", "present")
_OPENING_ANSWERS = {"yes", "denies", "disbelief", "unsure", "none of them"}
_ANSWERS: dict[str, Status] = {
    **{kind: status for kind, (status, _) in SCOPES.items()},
    "nope": "absent",
    "none of them": "absent",
    "gone": "absent",
    "it is gone": "absent",
    "yes": "present",
    "has": "present",
    "me": "present",
    "statement": "present",
}


def answer(words: Words, clauses: list[Clause], names_one: bool) -> Reading | None:
    """`names_one` says that the reply names an asked symptom, which its "yes" is then about."""
    for clause in clauses:
        if clause.mentions and (cue := clause.first(("only",))):
            return Reading("absent", cue)
    reading: Reading | None = None
    once, is_settled = None, False
    for clause in clauses[:_MOST_CLAUSES]:
        if clause.mentions or clause.ending == "question" or (names_one and clause.pieces):
            break
        if cue := clause.first(("it is gone",)):
            return Reading("absent", cue)
        is_update = (
            bool(once or reading) and "now" in clause.kinds and not is_han(words[clause.start])
        )
        if is_update and (cue := clause.first(("no", "denies"))):
            return Reading("absent", cue)
        if "other" in clause.kinds or is_settled:
            continue
        # "A bit last winter" is no yes, unless it goes on to say so.
        if "now" not in clause.kinds and (cue := clause.first(("past",))):
            once = Reading("absent", cue)
            continue
        # "Yeah, no" and "嗯，没有" are denials; "yes, not at night" is not.
        if reading is None or not any(cue.end < clause.end for cue in clause.cues):
            reading = _short_answer(clause, words) or reading
        if reading and reading.status != "present":
            break
        is_settled = reading is not None and clause.ending != "comma" and not once
    reading = reading or once
    return None if names_one and reading and reading.status == "present" else reading


def _short_answer(clause: Clause, words: Words) -> Reading | None:
    # Two characters already make a subject or an object: 没有受凉 denies something else.
    around = 1 if clause.cues and is_han(words[clause.start]) else _MOST_WORDS_AROUND
    said = {
        _ANSWERS.get(cue.kind): cue
        for cue in reversed(clause.cues)
        if cue.start - clause.start <= _MOST_WORDS_AROUND
        and (cue.kind in _OPENING_ANSWERS or clause.end - cue.end <= around)
        and (cue.kind != "statement" or cue.end == clause.end)  # "It is."
    }
    return next((Reading(status, said[status]) for status in _BY_PRIORITY if status in said), None)
