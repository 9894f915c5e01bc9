"""How far forwards a denial or a doubt reaches within a sentence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from spkgdiag.extraction.offline.clauses import SHORT, Clause, Cue
from spkgdiag.extraction.offline.lists import closed_lists, is_bare, is_item
from spkgdiag.extraction.offline.pairing import Mention
from spkgdiag.extraction.words import Words, is_han
from spkgdiag.records.schema import Status

# The status a cue gives, and the most words between it and a mention, or between two mentions.
SCOPES: dict[str, tuple[Status, int]] = {
    "not": ("absent", 1),
    "no": ("absent", 4),
    "denies": ("absent", 10),
    "disbelief": ("absent", 7),
    "doubt": ("uncertain", 8),
    "unsure": ("uncertain", 8),
}
_DEFINITE = {"the", "my", "your", "his", "her", "this", "these", "cơn"}
STATUS_CUES = {*SCOPES, "gone", "this bad", "built in", "nope"}
_ALWAYS_ENDING = {"only", "me", "self", "child", "statement"}
_LONGEST_CHINESE_DENIAL = 5
_WORDS_TO_OWN_VERB = {"has": 3, "reports": 1}
_CIRCUMSTANCE = {"for", "after", "before", "during", "when", "while", "since", "khi"}
_UNABLE = {"can't", "cannot", "couldn't", "unable", "not"}
_LONGEST_FIRST_ITEM = 4
_UNCHANGED = {"change", "changes", "increase", "worsening"}
_TERSE = {"no", "nil", "without", "−"}


class Reading(NamedTuple):
    status: Status
    cue: Cue | None


PRESENT = Reading("present", None)


class _Scope(Struct, gc=False):
    cue: Cue
    reach: int
    reached: int
    used: bool = False

    def is_ended_by(self, cue: Cue, words: Words, chinese: bool) -> bool:
        """In "doesn't have" the verb is the denial's own; further on it starts a new claim."""
        distance = cue.start - self.cue.end
        if SCOPES[self.cue.kind][0] != "absent":
            own_subject = 1 if self.cue.kind == "doubt" else 0  # "Maybe I have a fever."
            return not chinese and cue.kind in ("me", "self") and distance > own_subject
        embeds = self.cue.kind == "disbelief" or words[self.cue.end : self.cue.end + 1] == ("that",)
        if embeds and not self.used and cue.kind != "and":
            return False
        if cue.kind in _WORDS_TO_OWN_VERB:
            return self.used or distance > _WORDS_TO_OWN_VERB[cue.kind]
        if cue.kind == "and":
            return self.cue.kind in ("no", "disbelief") and not (self.used or chinese)
        ends_list = cue.kind == ("yes" if chinese else "colon")
        return cue.kind in _ALWAYS_ENDING or (self.used and ends_list)

    def takes_for_granted(self, mention: Mention, words: Words) -> bool:
        """As "no fever with the cough" and "takes nothing for pain" do."""
        distance = mention.start - self.cue.end
        if distance > 0 and words[mention.start - 1] in _CIRCUMSTANCE:
            return True
        denied = words[self.cue.end : min(self.cue.end + 2, mention.start)]
        if not self.used and not _UNCHANGED.isdisjoint(denied):
            return True
        if distance <= (1 if self.cue.kind == "denies" else 0):  # "I don't have the cough."
            return False
        return is_definite(mention, words) and words[mention.start - 2] not in ("or", "nor", "of")


def is_definite(mention: Mention, words: Words) -> bool:
    """As "the cough" and "her knee pain" are, but not "my head hurts"."""
    is_noun = not mention.site or words[mention.anchor] == "pain"
    return is_noun and mention.start > 0 and words[mention.start - 1] in _DEFINITE


def read_forwards(sentence: Sequence[Clause], words: Words) -> Iterator[list[Reading]]:
    """For each clause, what the cues before its mentions make of them."""
    chinese = is_han(words[sentence[0].start])
    closed: list[bool] = []
    scope: _Scope | None = None
    waiting: _Scope | None = None
    for at, clause in enumerate(sentence):
        if scope and sentence[at - 1].ending == "comma" and scope.cue.end < sentence[at - 1].end:
            closed = closed or closed_lists(sentence)
            scope = scope if _runs_on(scope, clause, closed[at], words, chinese) else None
        else:
            scope = None
        # An aside may part a denial from its object: "denies, at present, any fever".
        if waiting and words[clause.start : clause.start + 1] == ("any",):
            scope, waiting.reached = waiting, clause.start
        readings, scope = _read_clause(clause, scope, words, chinese)
        if scope and scope.cue.kind == "denies":
            waiting = None if scope.used or words[scope.cue.start] in _TERSE else scope
        yield readings


def _runs_on(scope: _Scope, clause: Clause, is_closed: bool, words: Words, chinese: bool) -> bool:
    """A denial covers its whole list, whatever words are in it."""
    is_denial = scope.cue.kind == "denies"
    scope.reached = clause.start
    if chinese:
        return is_denial and scope.used and is_bare(clause)
    # Until a symptom has been denied, it may be no list at all.
    is_likely = scope.used or clause.end - clause.start <= _LONGEST_FIRST_ITEM
    return is_closed or (
        is_denial and is_likely and is_item(clause, words[scope.cue.end - 1] in _TERSE)
    )


def _read_clause(
    clause: Clause, scope: _Scope | None, words: Words, chinese: bool
) -> tuple[list[Reading], _Scope | None]:
    readings, waiting = [], clause.mentions[::-1]
    for cue in [*clause.cues, None]:
        while waiting and (cue is None or _comes_first(waiting[-1], cue)):
            mention = waiting.pop()
            if scope and scope.takes_for_granted(mention, words):
                readings.append(PRESENT)
                scope.reached = mention.end
            elif scope and mention.start - scope.reached <= scope.reach:
                readings.append(Reading(SCOPES[scope.cue.kind][0], scope.cue))
                scope.reached, scope.used = mention.end, True
            else:
                readings.append(PRESENT)
                scope = None
        if cue is None:
            break
        if cue.kind == "built in" and waiting:
            waiting.pop()
            readings.append(Reading("absent", cue))
        elif _is_double_denial(cue, clause, words):
            scope = None
        elif cue.kind == "gone" and not readings and _denies_what_follows(cue, words):
            kind = "not" if words[cue.end - 1] == "resolved" else "denies"
            scope = _Scope(Cue(cue.start, cue.end, kind), SCOPES[kind][1], cue.end)
        elif cue.kind in SCOPES:
            scope = _Scope(cue, _reach(cue, words, chinese), cue.end)
        elif scope and cue.kind == "or" and (scope.used or scope.cue.kind == "denies"):
            scope.reached = cue.end
        elif scope and scope.is_ended_by(cue, words, chinese):
            scope = None
    return readings, scope


def _reach(cue: Cue, words: Words, chinese: bool) -> int:
    if chinese and cue.kind == "denies":
        return _LONGEST_CHINESE_DENIAL
    return 0 if words[cue.start] == "non" else SCOPES[cue.kind][1]


def _is_double_denial(cue: Cue, clause: Clause, words: Words) -> bool:
    """As in "I can't walk without pain"."""
    before = slice(max(cue.start - SHORT, clause.start), cue.start)
    return words[cue.start] == "without" and not _UNABLE.isdisjoint(words[before])


def _denies_what_follows(cue: Cue, words: Words) -> bool:
    """As "not felt" does, with no symptom before it. "Gone numb" does not."""
    return any(
        word in ("not", "never", "resolved") or word.endswith("n't")
        for word in words[cue.start : cue.end]
    )


def _comes_first(mention: Mention, cue: Cue) -> bool:
    is_its_own = mention.anchor == cue.start and cue.kind in ("not", "built in")
    return mention.anchor <= cue.start and not is_its_own
