"""How far a denial or a doubt reaches within a clause."""

from operator import attrgetter

from spkgdiag.extraction.offline.pairing import Mention
from spkgdiag.extraction.offline.scanner import Clause, Cue, unread_spans
from spkgdiag.records.schema import Status

CARRIED_DENIAL = "denies"
"""The kind of cue that reaches past commas: "denies fever, chills or cough"."""

# The status a cue gives, and the most words between it and a mention, or between two mentions.
SCOPES: dict[str, tuple[Status, int]] = {
    "not": ("absent", 1),
    "no": ("absent", 4),
    CARRIED_DENIAL: ("absent", 5),
    "doubt": ("uncertain", 8),
    "unsure": ("uncertain", 8),
}
_AFTERWARDS: dict[str, Status] = {"gone": "absent", "this bad": "present", "unsure": "uncertain"}
_STATUS_CUES = {*SCOPES, *_AFTERWARDS}
_ORDER = attrgetter("anchor", "start")


def mention_statuses(clause: Clause, denying: bool, asked: bool) -> list[tuple[Mention, Status]]:
    """The mentions in order. `denying` says that the previous clause left a denied list open."""
    mentions = clause.mentions
    if len(mentions) > 1:
        mentions = sorted(mentions, key=_ORDER)
    if not mentions or (not denying and clause.kinds.isdisjoint(_STATUS_CUES)):
        return [(mention, "present") for mention in mentions]
    waiting = clause.cues[::-1]
    status: Status = "absent" if denying and is_list(clause) else "present"
    reach, reached, used = SCOPES[CARRIED_DENIAL][1], clause.start, False
    statuses: list[tuple[Mention, Status]] = []
    for mention in mentions:
        while waiting and (waiting[-1].start < mention.anchor or _within(waiting[-1], mention)):
            cue = waiting.pop()
            if cue.kind in SCOPES:
                (status, reach), reached, used = SCOPES[cue.kind], cue.end, False
            elif cue.kind == "or":
                reached = cue.end if used else reached
            elif status == "absent" and _ends_denial(cue, used):
                status = "present"
        if mention.start - reached > reach:
            status = "present"
        statuses.append((mention, status))
        reached, used = mention.end, True
    if not asked and (later := _said_afterwards(waiting, mentions[-1], clause)):
        # It covers a list that runs up to it: "the cough and fever are gone".
        for at in range(len(mentions) - 1, -1, -1):
            statuses[at] = mentions[at], later
            if not _listed(mentions[at - 1], mentions[at], clause):
                break
    return statuses


def _listed(first: Mention, second: Mention, clause: Clause) -> bool:
    """Whether both are items of a list that opens the clause."""
    return 0 <= second.start - first.end <= 1 and clause.mentions[0].start - clause.start <= 1


def _within(cue: Cue, mention: Mention) -> bool:
    return cue.start == mention.anchor and cue.kind == "not"


def _ends_denial(cue: Cue, used: bool) -> bool:
    """In "doesn't have" the verb is the denial's own; after a mention it starts a new claim."""
    return cue.kind in ("only", "me", "self", "child") or (used and cue.kind in ("has", "yes"))


def is_list(clause: Clause) -> bool:
    """Whether it holds only symptoms, or alternatives."""
    if "or" in clause.kinds:
        return True
    return clause.kinds <= {"and"} and not any(unread_spans(clause))


def _said_afterwards(cues: list[Cue], mention: Mention, clause: Clause) -> Status | None:
    """As in "the fever is gone", "Fever: no" and "咳嗽没有"."""
    if cues and cues[0].kind == "doubt" and cues[0].end == clause.end:
        return "uncertain"
    for cue in reversed(cues):
        if cue.start - mention.end > 2:
            break
        if cue.kind in _AFTERWARDS:
            return _AFTERWARDS[cue.kind]
        if cue.kind in SCOPES:
            return SCOPES[cue.kind][0] if cue.end == clause.end else None
    return None
