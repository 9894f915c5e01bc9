"""What is said of one mention of a symptom."""

from typing import Literal

from msgspec import Struct

from spkgdiag.extraction.offline.clauses import SHORT, Clause, Cue
from spkgdiag.extraction.offline.pairing import Mention
from spkgdiag.extraction.words import Words, is_han
from spkgdiag.records.schema import Status

Mood = Literal["stated", "asked", "asked again", "supposed"]
Setting = Literal["today", "background", "advice", "closing"]
"""What a passage is about, where its own words don't say. In a doctor's `closing` words, the bare
name of a symptom may be a diagnosis."""
FROM_HEADING = Cue(0, 0, "heading")
_ASSERTING = {"me", "reports", "now", "aside", "affirms", "grade"}


class Claim(Struct, gc=False):
    mention: Mention
    status: Status
    cue: Cue | None
    """What denies or doubts it."""
    mood: Mood = "stated"
    mood_cue: Cue | None = None
    """What makes it a question or a supposition."""
    partial: bool = False
    """It is about some times only: "no cough at night" leaves an earlier cough standing."""
    sweeping: bool = True
    """A denial that is bare, or says that it is over. Others may be of one place or occasion."""
    asserted: bool = False
    """More than its bare name, which could be an echo."""

    @property
    def is_hedged(self) -> bool:
        return self.status == "uncertain" or (self.status == "absent" and self.partial)


def statement(
    mention: Mention, status: Status, cue: Cue | None, clause: Clause, words: Words, doctor: bool
) -> Claim:
    kinds = clause.kinds
    # A Chinese patient's 有 or 出现 may only repeat the doctor's.
    has = "has" in kinds and (doctor or not is_han(words[mention.start]))
    asserted = has or status != "present" or not kinds.isdisjoint(_ASSERTING)
    sweeping = not cue or _is_sweeping(mention, clause, words)
    return Claim(mention, status, cue, "stated", None, "partly" in kinds, sweeping, asserted)


def _is_sweeping(mention: Mention, clause: Clause, words: Words) -> bool:
    if "now" in clause.kinds or is_han(words[mention.start]):
        return True
    if clause.end - clause.start > SHORT or "never" in words[clause.start : clause.end]:
        return False
    names_no_site = mention.site and mention.anchor == mention.start
    return not names_no_site and sum(end - start for start, end in clause.unread_spans()) <= 1
