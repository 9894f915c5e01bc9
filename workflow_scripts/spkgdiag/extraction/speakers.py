"""Names each speaker as `turns.py` reads them. Where they have only a name or a number, the
clinician is the one who asks."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise

from spkgdiag.extraction.headings import is_heading
from spkgdiag.extraction.lexicon import built_in_lexicon
from spkgdiag.extraction.turns import TIME, Speaker, split_turns
from spkgdiag.extraction.wordlist import cue_kinds
from spkgdiag.extraction.words import words_of

_NUMBERED = (
    r"(?i:speaker|spk|person|participant|voice|channel|说话人|发言人|người nói)"
    r"(?:[ _:-]?\d{1,3}|[ _-][A-Z])\b|[Ss]\d(?=[:\]])"
)
_WORD = r"[^\W\d_a-z][^\W\d_]*+(?:['’-][^\W\d_]++)?\.?"
_NAME = rf"{_WORD}(?:,? [^\W\d_]++(?:['’-][^\W\d_]++)?\.?){{0,3}}(?: \([^\W\d]{{2,12}}\))?"
_CLINICIAN = (
    r"[a-z]{3,14}(?:ician|ologist|iatrist|therapist)|surgeon|midwife|paramedic|pharmacist|physio|"
    r"therapist|consultant|resident|attending|registrar|"
    r"(?:doctor|dr|prof|nurse|physician|bác sĩ|bs)\b.*|主任"
)
_RELATIVE = r"daughter|son|wife|husband|caller|client|(?:patient|mẹ|bố)[_ ]\w+"
_TAG = (
    r"(?i:doctor|patient|nurse|clinician|parent|mother|father|dr|pt|医生|患者)(?:[_ ](?:guest|\d))?"
)
_LABEL = re.compile(
    rf"(?:^[ \t>*-]*+(?:{TIME}[ \t-]*+)?(?:"
    rf"[\[(<]?(?P<number>{_NUMBERED})[\])>]?(?: *+{TIME})?\**[:：]?"
    rf"|[\[(<](?P<tag>{_TAG})[\])>]:?|\[(?P<bracketed>{_NAME})\]:?(?: *+{TIME})?"
    rf"|(?P<dashed>{_TAG}|(?i:doc)) [-–—] "
    rf"|(?P<name>{_NAME}|[a-z]{{1,20}})(?:(?: ?{TIME})?\**[:：]| ++{TIME}(?=\s*\n)))"
    rf"|[\[【](?P<inline>{_TAG})[\]】]:?)\**[ \t]*+\n?",
    re.MULTILINE,
)
_LINE_OPENING = re.compile(r"(?m)^[^\n:：]{0,60}(?:[:：]\d[^\n:：]{0,20})*+[:：]?")
_QUESTION = re.compile(
    r"[?？]|吗|有没有|\b(?:any|(?:do|did|have|are) you|how long|tell me)\b", re.IGNORECASE
)
_YOU = re.compile(r"\b(?:you|your)\b|[你您]", re.IGNORECASE)
_I = re.compile(r"\b(?:i|my|me|tôi)\b|我", re.IGNORECASE)
_MOST_UNREPEATED = 3
"""More names than this, that hardly ever speak twice, are the fields of a form."""


def with_roles(text: str) -> str:
    """With `Doctor:` or `Patient:` in place of each label, unless all are as plain already."""
    if not any(map(_may_be_label, set(_LINE_OPENING.findall(text)))) and "[" not in text:
        return text
    labels = [label for label in _LABEL.finditer(text) if not _is_field(_name(label))]
    if all(label["name"] and _is_plain(label[0]) for label in labels):
        return text
    is_tagged = any(label.lastgroup in ("number", "tag", "inline") for label in labels)
    if is_tagged:
        labels = [label for label in labels if not label["name"] or _role(label["name"])]
    ends = [*(label.start() for label in labels[1:]), len(text)]
    said = [(_name(at), text[at.end() : end]) for at, end in zip(labels, ends, strict=True)]
    # "Surgeon: Lee" at the top of a note starts no conversation.
    if not (is_tagged or _is_conversation(said)):
        return text
    roles = {name: _role(name) for name, _ in said}
    doctors = {name for name, role in roles.items() if role == "doctor"}
    if len(roles) > 1 and not all(roles.values()):
        doctors |= _askers([turn for turn in said if not roles[turn[0]]], is_needed=not doctors)
    turns = (
        f"{'Doctor' if name in doctors else 'Patient'}: {words.strip()}" for name, words in said
    )
    return "\n".join([text[: labels[0].start()].rstrip(), *turns]).lstrip("\n")


def _name(label: re.Match[str]) -> str:
    return label[str(label.lastgroup)]


@lru_cache(maxsize=1024)
def _may_be_label(opening: str) -> bool:
    """Most texts have the same few openings, and this spares them the search."""
    return not _is_plain(opening) and bool(_LABEL.match(f"{opening}\n"))


def _is_plain(label: str) -> bool:
    return any(turn.start for turn in split_turns(label)[:1])


@lru_cache(maxsize=1024)
def _role(name: str) -> Speaker | None:
    if _is_plain(f"{name}:"):
        return split_turns(f"{name}:")[0].speaker
    if re.fullmatch(_CLINICIAN, name, re.IGNORECASE):
        return "doctor"
    return "patient" if re.fullmatch(_RELATIVE, name, re.IGNORECASE) else None


@lru_cache(maxsize=1024)
def _is_field(name: str) -> bool:
    """Of a form or a note. A name in small letters is a speaker's only if it is a role."""
    if _role(name) or len(name) == 1:
        return False
    words = words_of(name)
    is_clinical = built_in_lexicon().words.issuperset(words) or is_heading(name)
    denies = any(cue_kinds().get((word,)) in ("denies", "no", "minus") for word in words)
    return is_clinical or denies or (name.isalpha() and name.islower())


def _is_conversation(said: list[tuple[str, str]]) -> bool:
    """Someone asks, and someone else replies."""
    names = {name for name, _ in said}
    if {"S", "O"} & names or (len(names) > _MOST_UNREPEATED and 3 * len(names) > 2 * len(said)):
        return False
    if {"doctor", "patient"} <= set(map(_role, names)) and len(names) == 2:
        return True
    turns_needed = len(names) + 1 if any(map(_role, names)) else 2 * len(names)
    takes_turns = len(names) <= _MOST_UNREPEATED and len(said) >= turns_needed
    return any(
        name != other
        and (takes_turns or _QUESTION.match(words) or _QUESTION.search(words.rstrip()[-3:]))
        for (name, words), (other, _) in pairwise(said)
    )


def _askers(said: list[tuple[str, str]], is_needed: bool) -> set[str]:
    """Those who mostly ask. If one `is_needed`, also whoever comes closest."""
    scores, turns = Counter[str](), Counter(name for name, _ in said)
    for name, words in said:
        asks = 2 if _QUESTION.search(words) else 0
        scores[name] += asks + bool(_YOU.search(words)) - bool(_I.search(words))
    askers = {name for name, score in scores.items() if score >= 2 * turns[name] > 2}
    return askers | {scores.most_common(1)[0][0]} if is_needed else askers
