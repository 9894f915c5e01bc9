"""Symptoms and their wordings: the built-in vocabulary, under the names that a dataset gives."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import get_args

from spkgdiag.extraction.concepts import Tier, Wordings, codes, inflections, wordings
from spkgdiag.extraction.words import Words, normalise, words_of


class Lexicon:
    def __init__(self, names: Sequence[str] = ()) -> None:
        """`names` keep their spelling, and take over their built-in synonyms."""
        self._typed = dict.fromkeys(name for name in names if words_of(name))
        self._given = {normalise(name): name for name in reversed(self._typed)}
        given = {words_of(name): name for name in reversed(self._typed)}
        self.wordings = Wordings()
        for tier in get_args(Tier):
            self._add(wordings(tier), _renamed(tier, given), only_named=tier == "dormant")
        for words, name in given.items():
            for form in inflections(words):
                self.wordings.terms.setdefault(form, name)
            for pairs in (self.wordings.pairs, self.wordings.ordered):
                halves = [(words[:cut], words[cut:]) for cut in range(1, len(words))]
                pairs.update({p: name for h in halves for p in (h, h[::-1]) if p in pairs})
        self.wordings.terms.update(given)

    def name_for(self, wording: str) -> str:
        """The one name for a whole wording. An unknown wording is only normalised."""
        return (
            self.given_name(wording)
            or self.wordings.look_up(words_of(wording))
            or normalise(wording)
        )

    def given_name(self, wording: str) -> str | None:
        """The given name that this wording spells, if any."""
        if not self._typed:
            return None
        return wording if wording in self._typed else self._given.get(normalise(wording))

    def knows(self, wording: str) -> bool:
        """Whether it is a given name, or anything in the built-in lists, diseases included."""
        words = words_of(wording)
        return bool(self.wordings.look_up(words) or wordings("dormant").look_up(words))

    @cached_property
    def words(self) -> frozenset[str]:
        """Those of its wordings, but for the ontology's, among which are people's names."""
        terms = self.wordings.terms.keys() - wordings("ontology").terms.keys()
        return frozenset(word for words in (*terms, *self.wordings.parts()) for word in words)

    def _add(self, more: Wordings, renamed: dict[str, str], only_named: bool) -> None:
        for kind, own in vars(self.wordings).items():
            names = getattr(more, kind)
            if not only_named:
                own.update(names)
            if renamed:
                own.update({key: renamed[name] for key, name in names.items() if name in renamed})


@cache
def built_in_lexicon() -> Lexicon:
    return Lexicon()


def lexicon_with(names: Sequence[str]) -> Lexicon:
    return Lexicon(names) if names else built_in_lexicon()


def is_symptom(wording: str) -> bool:
    """Whether our own lists have it. Some of the ontology's terms could be a diagnosis."""
    return wordings("symptoms").look_up(words_of(wording)) is not None


def code_of(name: str) -> str | None:
    """The symptom's code in the Human Phenotype Ontology."""
    return codes().get(built_in_lexicon().name_for(name))


def _renamed(tier: Tier, given: dict[Words, str]) -> dict[str, str]:
    """The given name that each concept takes: its own, or else the first of its synonyms."""
    tiers: list[Tier] = ["dormant"] if tier == "dormant" else ["symptoms", "ontology"]
    concepts = {
        words: concept
        for words in given
        if (concept := next(filter(None, (wordings(t).look_up(words) for t in tiers)), None))
    }
    by_rank = sorted(concepts, key=lambda words: words == words_of(concepts[words]))
    return {concepts[words]: given[words] for words in by_rank}
