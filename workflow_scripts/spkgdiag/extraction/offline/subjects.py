"""Whose symptom it is: the patient's, or that of someone whom they mention."""

from itertools import pairwise

from spkgdiag.extraction.offline.clauses import Clause, Cue
from spkgdiag.extraction.words import Words

SUBJECTS = {"other", "me", "child", "self"}
_AGENT = {"by", "per"}
_WITNESSING = {"observes", "reports", "advice"}
_TELLING = {"deny", "denies", "denied", "reported", "observed", "noticed", "noted", "seen"}


def subjects_of(clause: Clause) -> list[Cue]:
    if clause.kinds.isdisjoint(SUBJECTS):
        return []
    return [cue for cue in clause.cues if cue.kind in SUBJECTS]


def discount_informants(clause: Clause, words: Words) -> None:
    """A relative who brings the patient, notices or reports something is speaking of the patient.
    One in a denied list, or mere company, is no subject: "denies sick contacts or fever"."""
    for cue, following in pairwise([*clause.cues, Cue(clause.end, clause.end, "")]):
        if cue.kind != "other":
            continue
        is_next = following.start - cue.end <= 2
        before, after = words[max(cue.start - 2, 0) : cue.start], words[cue.end : cue.end + 3]
        is_company = "with" in before and after[:1] in (("and",), (".",), ())
        if is_company or (is_next and following.kind in ("and", "or") and "denies" in clause.kinds):
            cue.kind = "listed"
        elif (
            (is_next and following.kind in _WITNESSING) or _TELLING & {*after} or _AGENT & {*before}
        ):
            cue.kind = "self"
    clause.kinds = {cue.kind for cue in clause.cues}


def goes_on_about_relative(words: Words, before: Clause, clause: Clause) -> bool:
    """As in "My sister is ill. She coughs". After "his sister", "he" is the patient again."""
    if not clause.cues or clause.cues[0].kind != "pronoun":
        return False
    last = subjects_of(before)[-1:]
    return any(cue.kind == "other" and words[cue.start - 1] == "my" for cue in last)
