"""What is kept of the text around a verdict: the symptoms that the patient reports, and no more."""

from collections.abc import Iterator, Sequence

from spkgdiag.extraction.offline.dialogue import Statement, Weight
from spkgdiag.extraction.offline.extractor import OfflineExtractor
from spkgdiag.extraction.offline.passages import Passage
from spkgdiag.extraction.wordlist import is_content
from spkgdiag.extraction.words import is_han, words_of

_ENGLISH = {
    "doctor": "Doctor: ",
    "patient": "Patient: ",
    "present": "yes",
    "absent": "no",
    "uncertain": "not sure",
}
_CHINESE = {
    "doctor": "医生：",
    "patient": "患者：",
    "present": "有",
    "absent": "没有",
    "uncertain": "不确定",
}


def reported_lines(
    passages: Sequence[Passage], extractor: OfflineExtractor, dialogue: bool
) -> Iterator[str]:
    """Each report as a line that reads back as the same finding."""
    heard = extractor.follow(passages)
    for name, said in heard.statements.items():
        # "Not at night" would read as a denial of the whole.
        is_partial = said.weight == Weight.HEDGED and said.status == "absent"
        if said.weight == Weight.RAISED or is_partial or name in extractor.phrases:
            continue
        is_asked = heard.sources[name] == "implicit"
        style = _CHINESE if is_han(name) else _ENGLISH
        for wording, cue in _spellings(name, said, style[said.status], extractor):
            line = _line(wording, cue, said, style if dialogue else None, is_asked)
            if [row[:2] for row in extractor.read(line)] == [(name, said.status)]:
                yield line
                break


def _spellings(
    name: str, said: Statement, plain: str, extractor: OfflineExtractor
) -> Iterator[tuple[str, str]]:
    """The speaker's own words first, unless something else stands between them."""
    if all(
        word in extractor.lexicon.words or not is_content(word) for word in words_of(said.quote)
    ):
        quote = " ".join(said.quote.split())
        yield from ((quote, cue) for cue in (said.cue, plain) if cue)
    yield name, plain


def _line(
    wording: str, cue: str, said: Statement, style: dict[str, str] | None, is_asked: bool
) -> str:
    """A note has no `style` of speakers."""
    stated = f"{wording}." if said.status == "present" else f"{wording}: {cue}."
    if not style:
        return stated
    if said.weight == Weight.DOCTOR:
        return style["doctor"] + stated
    if is_asked:
        return f"{style['doctor']}{wording}?\n{style['patient']}{cue}."
    return style["patient"] + stated
