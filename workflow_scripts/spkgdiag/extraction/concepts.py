"""The built-in vocabulary: our own lists, and what the ontology adds to them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise, product
from typing import Literal

from spkgdiag.extraction.ontology import symptom_terms
from spkgdiag.extraction.wordlist import LANGUAGES, read_patterns, spell_out
from spkgdiag.extraction.words import Words, words_of

Pair = tuple[Words, Words]
Tier = Literal["ontology", "symptoms", "dormant"]
"""Dormant concepts, diseases and finer grades of a symptom, count only once they are named."""

_LONGEST_INFLECTED = 3
_LONGEST_PAIR = 20
"""In words, with room to spare. Without a bound, a long wording would take quadratic time."""
_GRAMMAR = {"in", "of", "on", "the", "my", "to", "with", ",", "ở", "vùng"}


@dataclass
class Wordings:
    """Each wording with the name of its symptom."""

    terms: dict[Words, str] = field(default_factory=dict)
    pairs: dict[Pair, str] = field(default_factory=dict)
    """A site and a quality, which a speaker may put in either order and apart: chest, hurts."""
    ordered: dict[Pair, str] = field(default_factory=dict)
    """Two parts that keep their order, and stay close: can't, sleep."""

    def look_up(self, words: Words) -> str | None:
        if words in self.terms:
            return self.terms[words]
        # "pain in the chest" is "pain chest".
        bare = tuple(word for word in words if word not in _GRAMMAR)
        for cut in range(1, min(len(bare), _LONGEST_PAIR)):
            if name := self.joined(bare[:cut], bare[cut:]):
                return name
        return None

    def joined(self, first: Words, second: Words, close: bool = True) -> str | None:
        name = self.pairs.get((first, second)) or self.pairs.get((second, first))
        return name or (self.ordered.get((first, second)) if close else None)

    def parts(self) -> set[Words]:
        return {part for pair in (*self.pairs, *self.ordered) for part in pair}


@cache
def wordings(tier: Tier) -> Wordings:
    if tier == "ontology":
        return _from_ontology(wordings("symptoms"))
    found, inflected = Wordings(), {}
    for language in LANGUAGES:
        for name, patterns in read_patterns(f"{tier}_{language}"):
            for pattern in (name, *patterns):
                if "~" in pattern or ">" in pattern:
                    first, second = pattern.replace(">", "~").split("~")
                    pairs = product(_spelt(first), _spelt(second))
                    (found.pairs if "~" in pattern else found.ordered).update(
                        dict.fromkeys(pairs, name)
                    )
                    continue
                for term in _spelt(pattern):
                    found.terms[term] = name
                    if language == "en" and len(term) <= _LONGEST_INFLECTED:
                        inflected.update(dict.fromkeys(inflections(term), name))
    found.terms = inflected | found.terms
    return found


@cache
def codes() -> dict[str, str]:
    """Each built-in name's code in the ontology, where it has one."""
    listed = {name: code for code, names in read_patterns("codes") for name in names}
    return {term.name: term.code for term in symptom_terms()} | listed


@cache
def initials() -> frozenset[str]:
    """Wordings such as `HA`, which are a symptom only in capitals."""
    listed = (wording for _, patterns in read_patterns("symptoms_en") for wording in patterns)
    return frozenset(wording for wording in listed if wording.isupper())


def inflections(words: Words) -> Iterator[Words]:
    """English endings on the first or the last word. Forms that don't exist never match."""
    for at in {0, len(words) - 1}:
        word = words[at]
        if len(word) > 3 and word.isascii() and word.isalpha():
            stem = word.removesuffix("e")
            forms = [word + ("es" if word.endswith(("s", "sh", "ch")) else "s")]
            # A verb opens a longer wording, and has no ending yet.
            if (not at or len(words) == 2) and not word.endswith(("ing", "ly", "ness", "ion")):
                forms += f"{stem}ing", f"{stem}ed"
            for form in forms:
                yield (*words[:at], form, *words[at + 1 :])


@cache
def _spelt(pattern: str) -> list[Words]:
    return [words_of(wording) for wording in spell_out(pattern)]


def _from_ontology(ours: Wordings) -> Wordings:
    """Synonyms of our own symptoms, and further symptoms. A wording that holds one of ours, such
    as "episodic fever", is left out, so that it is read as ours."""
    english = {code: names[0] for code, names in read_patterns("codes") if names[0].isascii()}
    single = {words[0] for words in ours.terms if len(words) == 1}
    found = Wordings()
    for term in symptom_terms():
        name = english.get(term.code) or ours.look_up(words_of(term.name)) or term.name
        for words in map(words_of, term.wordings):
            holds_ours = not single.isdisjoint(words) or any(
                two in ours.terms or ours.joined(two[:1], two[1:]) for two in pairwise(words)
            )
            if not holds_ours and not ours.look_up(words):
                found.terms.setdefault(words, name)
    return found
