"""Whether the clause after a comma is the next item of a list, or says something new."""

from collections.abc import Sequence

from spkgdiag.extraction.offline.clauses import Clause

_NEW_CLAIM = {"me", "self", "child", "pronoun", "has", "reports", "only", "now", "statement"}
_OWN_STATUS = {"denies", "disbelief", "no", "not", "doubt", "built in"}
_LONGEST_ITEM = 7


def is_bare(clause: Clause) -> bool:
    """Whether it holds only symptoms, or alternatives."""
    if "or" in clause.kinds:
        return True
    return clause.kinds <= {"and"} and not any(clause.unread_spans())


def closed_lists(sentence: Sequence[Clause]) -> list[bool]:
    """For each clause, whether it is an item of a list that ends "..., or rash"."""
    closed, runs_on = [], False
    for clause in reversed(sentence):
        runs_on &= clause.ending == "comma"
        if alternative := clause.first(("or",)):
            runs_on |= bool(clause.mentions) or alternative.start - clause.start <= 2
        runs_on &= not _opens_claim(clause, _NEW_CLAIM | _OWN_STATUS)
        closed.append(runs_on)
    return closed[::-1]


def is_item(clause: Clause, is_terse: bool) -> bool:
    """An item only names something. "No fever, cough for a week" says more, and where the writer
    `is_terse`, so does "No fever, mild cough"."""
    if _opens_claim(clause, _NEW_CLAIM) or "affirms" in clause.kinds:
        return False
    if is_terse and not clause.kinds.isdisjoint(("grade", "now")):
        return False
    return clause.end - clause.start <= _LONGEST_ITEM or (not is_terse and bool(clause.mentions))


def _opens_claim(clause: Clause, kinds: set[str]) -> bool:
    cue = clause.first(kinds)
    return cue is not None and (not clause.mentions or cue.start <= clause.mentions[0].start)
