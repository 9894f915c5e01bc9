"""Which way a sign or a form's answer points: `(-) fever`, `fever (-)`, `Fever: no Cough: yes`."""

from itertools import pairwise

from spkgdiag.extraction.offline.clauses import Clause

_SIGNS = ("minus", "plus")
_ANSWERS = ("denies", "no", "not", "nope")
_BEFORE = {"minus": "denies", "plus": "reports"}
_AFTER = {"minus": "gone", "plus": "affirms"}


def orient_signs(clause: Clause) -> None:
    """Turns each into a cue that reaches forwards, or one that reaches back."""
    starts, ends = {m.start for m in clause.mentions}, {m.end for m in clause.mentions}
    colons = {cue.start for cue in clause.cues if cue.kind == "colon"}
    last_colon = max(colons, default=0)
    for colon, answer in pairwise(clause.cues):
        is_field = colon.kind == "colon" and colon.start in ends and colon.end == answer.start
        # A later colon ends the name of the next field.
        if is_field and answer.kind in (*_ANSWERS, "minus") and last_colon > answer.end:
            answer.kind = "gone"
    if signs := [cue for cue in clause.cues if cue.kind in _SIGNS]:
        opens = signs[0].start == clause.start
        lead = opens or signs[-1].end <= max(starts, default=-1)
        for sign in signs:
            # In "swab negative with fever" it is about something else.
            is_next = opens or sign.start - 1 in colons or sign.end + (sign.end in colons) in starts
            follows = sign.start - 1 in colons and sign.start - 1 in ends
            sign.kind = (_BEFORE if lead and is_next and not follows else _AFTER)[sign.kind]
    clause.kinds = {cue.kind for cue in clause.cues}
