"""Cues that follow their symptom: "the fever is gone", "Fever: no", "咳嗽没有"."""

from collections.abc import Iterator, Sequence

from spkgdiag.extraction.offline.clauses import Clause, Cue
from spkgdiag.extraction.offline.pairing import Mention
from spkgdiag.extraction.offline.scope import SCOPES, Reading
from spkgdiag.extraction.wordlist import is_content
from spkgdiag.extraction.words import Words, is_han
from spkgdiag.records.schema import Status

_AFTERWARDS: dict[str, Status] = {"gone": "absent", "this bad": "present", "unsure": "uncertain"}
_JOINING = {"and", "or", "with"}
_SIGNS = {("−",), ("⊕",), ("+",)}


def read_backwards(
    sentence: Sequence[Clause], at: int, words: Words
) -> Iterator[tuple[Mention, Reading]]:
    """What the cues in this clause make of mentions before them."""
    clause = sentence[at]
    chinese, mentions = is_han(words[clause.start]), clause.mentions
    passed = done = 0
    for cue in clause.cues:
        while passed < len(mentions) and mentions[passed].end <= cue.start:
            passed += 1
        if not passed or (chinese and passed < len(mentions)):
            continue
        last = mentions[passed - 1]
        # In "pain and negative swabs" it is about something else.
        is_apart = not _JOINING.isdisjoint(words[max(last.end, cue.start - 4) : cue.start])
        if not is_apart and (status := _said_afterwards(cue, last, clause, chinese)):
            for mention in _list_up_to(sentence, at, range(done, passed), words):
                yield mention, Reading(status, cue)
            done = passed


def _said_afterwards(cue: Cue, mention: Mention, clause: Clause, chinese: bool) -> Status | None:
    gap, closes = cue.start - mention.end, cue.end == clause.end
    if cue.kind == "doubt" and closes and (chinese or gap <= 2):
        return "uncertain"
    # A verb may be further off: "pain on exertion was not reported".
    if gap > (2 if chinese or cue.end - cue.start == 1 else 4):
        return None
    if cue.kind in _AFTERWARDS:
        return _AFTERWARDS[cue.kind]
    if closes and gap <= 2 and (cue.kind in SCOPES or (cue.kind == "nope" and not chinese)):
        return SCOPES[cue.kind][0] if cue.kind in SCOPES else "absent"
    return None


def _list_up_to(
    sentence: Sequence[Clause], at: int, among: range, words: Words
) -> Iterator[Mention]:
    """The last `among` the mentions, and those listed with it: "fever, cough and rash are gone"."""
    clause = sentence[at]
    mentions, count = clause.mentions, among.stop
    yield mentions[count - 1]
    if mentions[0].start - clause.start > 1 or "colon" in clause.kinds:
        return
    for earlier in range(count - 2, among.start - 1, -1):
        between = words[mentions[earlier].end : mentions[earlier + 1].start]
        is_joined = len(between) <= 3 and ("and" in between or "or" in between)
        if (len(between) > 1 and not is_joined) or between in _SIGNS:
            return
        yield mentions[earlier]
    closes_list = not clause.kinds.isdisjoint(("and", "or"))
    if closes_list and not (among.start or is_han(words[clause.start])):
        while at and sentence[at - 1].ending == "comma" and _is_listed(sentence[at - 1]):
            at -= 1
            yield from sentence[at].mentions


def _is_listed(clause: Clause) -> bool:
    return not clause.kinds and clause.end - clause.start <= 4


def says_it_is_gone(clause: Clause, words: Words) -> Cue | None:
    """As in "I had a cough, but not any more" and "Headache, resolved"."""
    if clause.mentions:
        return None
    if words[clause.start : clause.end] in (("none",), ("nil",), ("denied",)):
        return clause.cues[0]
    cue = clause.first(("it is gone", "gone"))
    if not cue or cue.kind == "it is gone":
        return cue
    if is_han(words[cue.start]):  # "好了" is as often "all right".
        return None
    opening = (words[start:end] for start, end in clause.unread_spans() if start < cue.start)
    has_own_subject = any(is_content(word) for span in opening for word in span)
    return None if has_own_subject or clause.end - cue.end > 2 else cue
