"""The ways a class's name is written in a text, and their removal."""

import re
from collections.abc import Callable, Iterator, Sequence

from spkgdiag.extraction.search import Hit, PhraseSearch, fold, is_spelt, outside
from spkgdiag.extraction.verdict.phrases import built_in_search, synonyms, wordings

_BRACKETED = re.compile(r"[(（\[【]([^)）\]】]*)[)）\]】]")
_CODE = re.compile(r"^[a-z]?\d[\d.]*(?![a-z])[ :：]*")
_ARTICLE = re.compile(r"\b(?:an?|the) $", re.IGNORECASE)


class DiseaseNames:
    def __init__(self, names: Sequence[str], is_symptom: Callable[[str], bool]) -> None:
        self._symptom_like: set[str] = set()
        self._capitals: set[str] = set()
        self._owners: dict[str, list[str]] = {}
        for name in dict.fromkeys(names):
            self._add(name, is_symptom)
        self._search = PhraseSearch(("name", spelling) for spelling in self._owners)
        self._harmless = built_in_search("harmless")
        self._surroundings = built_in_search("qualifier", "disease")

    def find(self, text: str) -> list[Hit]:
        """Hits of kind `name`, or `symptom` where the name is also a symptom's."""
        found, hits = self._search.find(text), []
        for start, end, _ in found and outside(found + self._harmless.find(text), "harmless"):
            spelling = fold(text[start:end])
            if spelling not in self._capitals or text[start:end].isupper():
                hits.append(
                    Hit(start, end, "symptom" if spelling in self._symptom_like else "name")
                )
        return hits

    def named(self, text: str) -> list[str]:
        """The names as they were given, in order of appearance."""
        found: dict[str, None] = {}
        reach = 0
        for start, end, _ in self.find(text):
            if end > reach:
                found |= dict.fromkeys(self._owners[fold(text[start:end])])
                reach = end
        return list(found)

    def is_symptom(self, name: str) -> bool:
        return any(name in self._owners[spelling] for spelling in self._symptom_like)

    def spans(self, text: str, hits: list[Hit]) -> list[range]:
        """Of the names, with the words that would betray which stood there: `acute`, `支气管`."""
        if not (names := outside(hits, "symptom")):
            return []
        return [range(*run) for run in _runs(text, sorted(names + self._surroundings.find(text)))]

    def remove(self, text: str, hits: list[Hit]) -> str:
        """An article goes too, since `an` would tell the first letter."""
        if not (spans := self.spans(text, hits)):
            return text
        pieces, position = [], 0
        for span in spans:
            pieces.append(_ARTICLE.sub("", text[position : span.start]).strip(" "))
            position = span.stop
        pieces.append(text[position:].strip(" "))
        return " ".join(filter(None, pieces))

    def _add(self, name: str, is_symptom: Callable[[str], bool]) -> None:
        everyday = set(wordings("everyday"))
        for part in _parts(name):
            forms = _shortenings(part)
            symptom_like = any(map(is_symptom, forms))
            for form in forms if symptom_like else [*forms, *_synonyms(forms)]:
                if form in everyday or _is_initials(form):
                    # `AIDS` and `MS` are diseases only in capitals.
                    if form.upper() in name or form not in [*everyday, *forms]:
                        self._capitals.add(form)
                        self._own([form], name, symptom_like)
                else:
                    self._own(
                        [s for s in _spellings(form) if s not in everyday], name, symptom_like
                    )

    def _own(self, spellings: list[str], name: str, symptom_like: bool) -> None:
        for spelling in spellings:
            self._owners.setdefault(spelling, []).append(name)
        if symptom_like:
            self._symptom_like.update(spellings)


def _is_initials(word: str) -> bool:
    return len(word) == 2 and word.isascii()


def _parts(name: str) -> list[str]:
    """`J18 Pneumonia, unspecified (CAP)` also goes by `j18`, `pneumonia` and `cap`."""
    whole = fold(name)
    bare = _BRACKETED.sub(" ", whole)
    uncoded = _CODE.sub("", bare.strip())
    code = bare.strip().removesuffix(uncoded)
    parts = [whole, code, *_BRACKETED.findall(whole), *re.split("[,，]", uncoded)[0].split("/")]
    tidy = (" ".join(part.strip(" :：^$*").split()) for part in parts)
    return [part for part in dict.fromkeys(tidy) if _can_be_name(part)]


def _can_be_name(word: str) -> bool:
    if not any(map(str.isalpha, word)) or word in wordings("qualifier"):
        return False
    return len(word) > 1 and word not in wordings("placeholder")


def _shortenings(name: str) -> list[str]:
    """The name, then without each qualifier in turn: `小儿腹泻`, `腹泻`."""
    gap = " " if is_spelt(name) else ""
    shorter = [name.removeprefix(qualifier + gap) for qualifier in wordings("qualifier")]
    # `Peptic ulcer` is a disease without the word, but `heart` is not.
    stem = re.sub(r"(?: disease| disorder| syndrome|病|症)$", "", name)
    if " " in stem if gap else len(stem) > 2:
        shorter.append(stem)
    rest = next((word for word in shorter if word != name and _can_be_name(word)), None)
    return [name, *_shortenings(rest)] if rest else [name]


def _synonyms(forms: list[str]) -> list[str]:
    spellings = {spelling for form in forms for spelling in _spellings(form)}
    return [name for names in synonyms() if spellings.intersection(names) for name in names]


def _spellings(name: str) -> list[str]:
    if not name.isascii() or not name[-1].isalpha() or _is_initials(name):
        return [name]
    plural = f"{name[:-1]}ies" if name.endswith("y") else f"{name}s"
    singular = re.sub(r"(?<=\w{4})(?<![isu])s$", "", re.sub(r"(?<=\w{4})ies$", "y", name))
    joined = name.replace(" ", "") if len(name) > 8 else name
    return [name, plural, singular, joined, name.replace("'", ""), name.replace("'s", "")]


def _runs(text: str, hits: list[Hit]) -> Iterator[tuple[int, int]]:
    """The spans of touching hits that hold a name."""
    start, end, named = 0, 0, False
    for hit in hits:
        if text[end : hit.start].strip(" "):
            if named:
                yield start, end
            start, named = hit.start, False
        end, named = max(end, hit.end), named or hit.kind == "name"
    if named:
        yield start, end
