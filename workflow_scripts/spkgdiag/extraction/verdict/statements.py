"""Whether a sentence gives a diagnosis, a plan or advice."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache

from spkgdiag.extraction.lexicon import is_symptom
from spkgdiag.extraction.search import Hit
from spkgdiag.extraction.verdict.phrases import built_in_search, wordings
from spkgdiag.extraction.wordlist import cue_kinds, is_content
from spkgdiag.extraction.words import Words, spell, words_of

CUES = (
    "anyone", "verdict", "advice", "spoken", "action", "guess", "modal", "suspects", "drug",
    "dose", "prescription", "disease",
)  # fmt: skip
"""With the classes' names, the kinds of phrase that make a sentence worth reading."""

_CONTEXT = ("asks", "asked", "recap", "personal", "hedge", "lead", "order", "intent", "link")
_ILLNESSES = ("name", "disease")
_REMEDIES = ("drug", "dose", "prescription")
_LEADS = ("hedge", "lead", "guess")
# A speech recogniser writes no full stops, so a fresh start ends a sentence too.
_SENTENCE_END = re.compile(r"[.!](?=\s|$)|[。！？?\n]| (?=(?:okay|alright) (?:so|and|now|well) )")
_CLAUSE_END = re.compile(r"[,;，；]|$")
_CAPITALISED = re.compile(r" [A-Z][a-z]")
_LONGEST_SYMPTOM = 5
_REACH = 30
"""How many characters may lie between `it is` and the name it announces."""
_NEXT_TO = 6
"""The same for a class that is also a symptom, which doctors mention all the time."""
_ASIDE = 100
"""How far a question or a recap runs on, in a clause that has no end."""


class Force(IntEnum):
    NONE = 0
    RECAP = 1
    """It puts a symptom as it would a diagnosis: "it sounds like chest pain"."""
    HINT = 2
    """It names a disease or a drug, or guesses at something. That may be part of the history."""
    VERDICT = 3
    FINAL = 4
    """It opens the assessment and plan, or prescribes."""


def sentences(text: str, start: int, end: int) -> Iterator[range]:
    for stop in _SENTENCE_END.finditer(text, start, end):
        yield range(start, stop.end())
        start = stop.end()
    yield range(start, end)


def asks(words: str) -> bool:
    return bool(built_in_search("asks", "asked", "harmless").find_unmasked(words))


def doctor_force(sentence: str, cues: Sequence[Hit]) -> Force:
    """`cues` are the sentence's hits, with offsets into it."""
    hits = _with_context(sentence, cues)
    kinds = {hit.kind for hit in hits}
    force = max(_announces(sentence, clause) for clause in _stated(sentence, hits))
    names = kinds & {*_ILLNESSES, "drug"} or _follows(hits, _LEADS, ("symptom",), _NEXT_TO)
    is_statement = kinds.isdisjoint(("asks", "asked", "recap"))
    return max(force, Force.HINT) if (names and is_statement) or "prescription" in kinds else force


def note_force(sentence: str, cues: Sequence[Hit]) -> Force:
    """With no speaker named the writer may be the patient, so it takes clinical wording."""
    hits = _with_context(sentence, cues)
    kinds = {hit.kind for hit in hits}
    if not kinds.isdisjoint(("asks", "asked", "recap")):
        return Force.NONE
    is_clinical = "personal" not in kinds and (
        "advice" in kinds
        or _follows(hits, ("hedge",), _ILLNESSES)
        or _follows(hits, ("order",), _REMEDIES)
        or any(hit.kind == "suspects" and _guessed(sentence, hit) == Force.HINT for hit in hits)
    )
    return Force.FINAL if is_clinical or kinds & {"anyone", "verdict"} else Force.NONE


def _with_context(sentence: str, cues: Sequence[Hit]) -> list[Hit]:
    return sorted([*cues, *built_in_search(*_CONTEXT, "harmless").find_unmasked(sentence)])


def _announces(sentence: str, clause: list[Hit]) -> Force:
    if any(hit.kind in ("anyone", "verdict") for hit in clause):
        return Force.FINAL
    if (
        any(hit.kind in ("advice", "spoken") for hit in clause)
        or _follows(clause, _LEADS, _ILLNESSES)
        or _follows(clause, ("order", "intent"), _REMEDIES)
        or _follows(clause, ("intent",), ("action",))
    ):
        return Force.VERDICT
    guesses = [hit for hit in clause if hit.kind == "guess"]
    guesses += _following(clause, ("modal",), ("link",), _REACH)
    return max((_guessed(sentence, hit) for hit in guesses), default=Force.NONE)


def _guessed(sentence: str, guess: Hit) -> Force:
    """What comes after "it could be": a symptom, a plain word, or else a diagnosis."""
    rest = _CLAUSE_END.split(sentence[guess.end : guess.end + 2 * _REACH], maxsplit=1)[0]
    words = words_of(rest)
    for at, word in enumerate(words):
        if end := _symptom_end(words, at):
            # "Anxiety" with a capital, and "erythema multiforme", are names of diseases.
            is_name = _CAPITALISED.match(rest) or word in wordings("diagnostic")
            return (
                Force.HINT
                if is_name or any(map(_is_unknown, words[end : end + 1]))
                else Force.RECAP
            )
        if word in _plain_words() or (word == "to" and not at):
            break
        if _is_unknown(word):
            return Force.HINT
    return Force.NONE


def _is_unknown(word: str) -> bool:
    return is_content(word) and (word,) not in cue_kinds()


def _symptom_end(words: Words, start: int) -> int | None:
    ends = range(min(start + _LONGEST_SYMPTOM, len(words)), start, -1)
    return next((end for end in ends if is_symptom(spell(words[start:end]))), None)


@cache
def _plain_words() -> frozenset[str]:
    return frozenset(wordings("plain"))


def _stated(sentence: str, hits: list[Hit]) -> Iterator[list[Hit]]:
    """Each clause's hits, but for those in a question or in the patient's story."""
    position = 0
    for end in _CLAUSE_END.finditer(sentence):
        first = position
        while position < len(hits) and hits[position].start < end.end():
            position += 1
        clause = hits[first:position]
        if any(hit.kind in ("asks", "recap") for hit in clause):
            yield _outside_asides(clause)
        else:
            yield clause if all(hit.kind != "asked" for hit in clause) else []


def _outside_asides(clause: list[Hit]) -> list[Hit]:
    stated: list[Hit] = []
    reach = -1
    for hit in clause:
        if hit.kind in ("asks", "recap"):
            while stated and stated[-1].end > hit.start:
                stated.pop()
            reach = hit.end + _ASIDE
        elif hit.start > reach or hit.kind == "anyone":
            stated.append(hit)
    return stated


def _follows(
    hits: Sequence[Hit], leads: tuple[str, ...], subjects: tuple[str, ...], gap: int = _REACH
) -> bool:
    return any(_following(hits, leads, subjects, gap))


def _following(
    hits: Sequence[Hit], leads: tuple[str, ...], subjects: tuple[str, ...], gap: int
) -> Iterator[Hit]:
    reach = -1
    for hit in hits:
        if hit.kind in leads:
            reach = hit.end + gap
        elif hit.kind in subjects and hit.start <= reach:
            yield hit
