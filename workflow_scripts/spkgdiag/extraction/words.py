"""Text as words that compare equal whatever their case, width, spacing or Unicode form."""

import re
import unicodedata
from functools import lru_cache
from itertools import accumulate

Words = tuple[str, ...]

_HAN = "\u3400-\u9fff\uf900-\ufaff"
_LETTER = rf"[^\W\d_{_HAN}]"
_LETTERS = rf"{_LETTER}++(?:[\u0300-\u036f]++{_LETTER}*+)*+"
_ENDING = r"(?i: n ?['’] ?t| ?['’´`′‘＇] ?(?:[tsmd]|ve|re|ll))\b"
"""Of a contraction, also as tokenisers leave it: `do n't`, `don ' t`."""
# A Chinese character is a word. Hyphens, underscores and quotation marks only separate words.
_WORD = re.compile(
    rf"([{_HAN}]|\d++(?:\.\d++)?|{_LETTERS}(?:['’]{_LETTERS}|\d++|{_ENDING})?|\n|−++|⊕++|¿++"
    r"|[^\s\-_'’‘´`\"“”*\u200b\ufe0f])"
)
# The same for plain ASCII with whole contractions, but quicker.
_PLAIN_WORD = re.compile(r"([a-zA-Z]++(?:'[a-zA-Z]++|\d++)?|\d++(?:\.\d++)?|\n|[^\s\-_'\"*])")
_PARTED = re.compile(r"'(?:(?<= ')|(?<= [nN]')| )")
_APOSTROPHES = str.maketrans("’´`′‘＇ʼ", "'" * 7, " ")
_TRADITIONAL = str.maketrans(
    "發燒熱嘔瀉頭暈沒無嗎癢腫悶氣噴嚨啞脹噁難聲膚紅黃綠腸關節頸腳頻體溫寶媽會還過點覺嚥嚴減輕"
    "驚攣鳴視聽經帶潰瘍乾飯壓醫這個時後們說對確認兒傷脫盜慮憂煩軟膿塊腦臉齒",
    "发烧热呕泻头晕没无吗痒肿闷气喷咙哑胀恶难声肤红黄绿肠关节颈脚频体温宝妈会还过点觉咽严减轻"
    "惊挛鸣视听经带溃疡干饭压医这个时后们说对确认儿伤脱盗虑忧烦软脓块脑脸齿",
)
# Vietnamese puts the tone on either vowel of these: hoà and hòa are one word.
_MOVABLE_TONE = re.compile("(o(?=.[ae]$)|u(?=.y$))([\u0300\u0301\u0303\u0309\u0323])(.)$")


def words_of(text: str) -> Words:
    if _is_plain(text):
        return tuple(_PLAIN_WORD.findall(text.lower()))
    return tuple(map(_fold, _WORD.findall(text)))


def word_edges(text: str, most: int = 0) -> list[int]:
    """Word `i` is `text[edges[2 * i] : edges[2 * i + 1]]`. `most` stops after that many words."""
    pattern = _PLAIN_WORD if _is_plain(text) else _WORD
    return list(accumulate(map(len, pattern.split(text, most))))


def is_han(word: str) -> bool:
    return "\u3400" <= word[0] <= "\u9fff"


def spell(words: Words) -> str:
    """Text that reads back as these words."""
    return "".join(
        word if not at or is_han(word) or is_han(words[at - 1]) else f" {word}"
        for at, word in enumerate(words)
    )


def normalise(wording: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", wording).lower().split())


def _is_plain(text: str) -> bool:
    return text.isascii() and "`" not in text and not _PARTED.search(text)


@lru_cache(maxsize=1 << 18)
def _fold(word: str) -> str:
    if word[0] in "−⊕¿":  # `lines.py` marks a sign by a run of these.
        return word[0]
    plain = unicodedata.normalize("NFKD", word.translate(_APOSTROPHES) or word).lower()
    toned = _MOVABLE_TONE.sub(r"\1\3\2", plain)
    return unicodedata.normalize("NFC", toned).translate(_TRADITIONAL)
