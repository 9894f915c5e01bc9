"""Text without names, addresses and phone numbers: all that a model may learn wording from."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, cached_property

import polars as pl

from spkgdiag.extraction.lexicon import Lexicon
from spkgdiag.extraction.turns import split_turns
from spkgdiag.extraction.wordlist import cue_kinds, is_content
from spkgdiag.extraction.words import words_of
from spkgdiag.records.identifiers import (
    CAPITALISED,
    HAN,
    HOME,
    LEAD_IN,
    LOWER,
    ONE_PERSON,
    for_polars,
)

_NAME = rf"{CAPITALISED}(?: (?:[A-Z]\.? )?{CAPITALISED})"
_TITLE = r"\b(?:Mrs?|Ms|Miss|Mx|Dr|Prof|Nurse)\.?"
_INTRODUCTION = r"\b(?:I am|I['’]m|[Tt]his is|[Cc]all me|[Nn]amed|[Cc]alled)"
_SURNAMES = "王李张刘陈杨赵吴徐孙朱郭郑梁宋唐韩冯邓曹彭董袁潘蒋蔡魏吕姚崔廖贾邹"
_SURNAMES_THAT_ARE_WORDS = "黄周高马林何罗谢胡许肖田于余叶程苏丁任沈卢姜钟谭陆汪范金石夏方白"
_CHINESE_NAME = (
    rf"(?:^|患者|患儿|我是)[{_SURNAMES}]{HAN}{{1,2}}"
    rf"|[{_SURNAMES}{_SURNAMES_THAT_ARE_WORDS}]{HAN}{{1,2}}[，, ][男女]性?[，, ]"
)
_IDENTIFIER = (
    rf"(?:{LEAD_IN})?(?:{ONE_PERSON})(?:, {CAPITALISED}\b(?:,? [A-Z]{{2}} \d{{5}}))?|{HOME}"
    rf"|{_CHINESE_NAME}|(?P<name>(?:{_TITLE}|{_INTRODUCTION}) {_NAME}{{0,3}}|{_NAME}{{1,3}})"
)
_SUSPECT = for_polars(_IDENTIFIER).replace("(?:^|", "(?:|")  # Any turn may start with a name.
_PREDICATE = r"(?:is|was|has|had|here|says|reports|presents|complains|returns)\b"
_MAY_BE_NAME = (
    rf"(?:{LOWER} |, ?|\(){CAPITALISED}(?: {LOWER}|[,.)]|$)"
    rf"|{CAPITALISED}(?:['’]s|,| {_PREDICATE})"
)
"""Capitalised inside a sentence, or the subject of one."""
_PLAIN_WORD = rf"(?:^|[ (]){LOWER}{{2}}"
_WORD = r"[^\W\d_]+(?:['’]t)?"  # "Don't" is not Don.


class Anonymiser:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def without_identifiers(self, texts: pl.Series) -> pl.Series:
        """Less what each text shows on its own to be one. Prediction does the same."""
        suspects = texts.str.contains(_SUSPECT) if len(texts) > 1 else [True]
        return _changed(texts, suspects, self._redact)

    def without_names(self, training: pl.Series) -> pl.Series:
        """Less the words that these texts, taken together, mostly use as a name."""
        if not (names := self._names(training)):
            return training
        suspects = training.str.to_lowercase().str.contains_any(list(names))
        return _changed(
            training,
            suspects,
            lambda words: re.sub(_WORD, lambda w: "" if w[0].lower() in names else w[0], words),
        )

    def identifies(self, wording: str) -> bool:
        """For the name of a symptom, which has lost its capitals."""
        words = words_of(wording)
        has_name = len(words) > 1 and any(self._is_first_name(word) for word in words)
        return has_name or bool(re.search(f"{ONE_PERSON}|{HOME}", wording, re.ASCII))

    def _redact(self, words: str) -> str:
        # Where most words have a capital, as in "Open Wound", a capital marks no name.
        is_prose = len(re.findall(_PLAIN_WORD, words)) > 1

        def kept(found: re.Match[str]) -> str:
            if not found["name"]:
                return " "
            own = re.findall(CAPITALISED, found[0])
            is_name = is_prose or not re.fullmatch(f"{_NAME}+", found[0])
            if not is_name or all(self._is_ordinary(word.lower()) for word in own):
                return found[0]
            return " ".join(word for word in own if self._lexicon.knows(word)) or " "

        return re.sub(_IDENTIFIER, kept, words, flags=re.ASCII)

    def _names(self, texts: pl.Series) -> set[str]:
        if not texts.count():
            return set()
        lowered = texts.str.to_lowercase()
        prose = texts.filter(texts.str.count_matches(_PLAIN_WORD) > 1)
        capitals = _found(prose, for_polars(_MAY_BE_NAME)).str.extract(f"({CAPITALISED})")
        first_names = "|".join(filter(self._is_first_name, _first_names()))
        full_names = _found(lowered, for_polars(rf"\b(?:{first_names})\b(?:['’]t| {_WORD})?"))
        subjects = lowered.str.extract(for_polars(rf"^({_WORD} {_WORD}),? {_PREDICATE}"))
        unknown = [s for s in subjects.drop_nulls() if not any(map(self._is_ordinary, s.split()))]
        as_names = Counter(capitals.str.to_lowercase()) | Counter(_found(full_names, _WORD))
        as_names |= Counter(" ".join(unknown).split())
        if not (unusual := [word for word in as_names if not self._is_ordinary(word)]):
            return set()
        words = _found(lowered.filter(lowered.str.contains_any(unusual)), _WORD)
        uses = words.filter(words.is_in(unusual)).value_counts().rows()
        return {word for word, count in uses if 2 * as_names[word] > count}

    def _is_first_name(self, word: str) -> bool:
        return word in _first_names() and not self._is_ordinary(word)

    def _is_ordinary(self, word: str) -> bool:
        return not is_content(word) or word.replace("’", "'") in self._listed_words

    @cached_property
    def _listed_words(self) -> frozenset[str]:
        return self._lexicon.words.union(*cue_kinds())


def _changed(texts: pl.Series, suspects: Iterable[bool], change: Callable[[str], str]) -> pl.Series:
    """Only what is spoken changes, so that each turn keeps its speaker."""

    def in_turns(text: str) -> str:
        turns = split_turns(text)
        return "".join(text[t.opening : t.start] + change(text[t.start : t.end]) for t in turns)

    pairs = zip(texts, suspects, strict=True)
    return pl.Series("text", [in_turns(t) if t and is_due else t for t, is_due in pairs], pl.String)


def _found(texts: pl.Series, pattern: str) -> pl.Series:
    return texts.str.extract_all(pattern).explode().drop_nulls()


@cache
def _first_names() -> frozenset[str]:
    """The commonest in the United States. They give away a name typed without its capitals."""
    from faker.providers.person.en_US import Provider

    return frozenset(name.lower() for name in Provider.first_names)
