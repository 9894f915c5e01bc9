"""From a text as it was saved to plain turns and lines. Every later step reads these."""

import re

import polars as pl

from spkgdiag.extraction.speakers import with_roles
from spkgdiag.records.spelling import mended
from spkgdiag.records.subtitles import is_subtitles, subtitle_turns

_BLOCKS = {"p", "div", "br", "li", "ul", "ol", "tr", "table", "dt", "h1", "h2", "h3", "h4", "h5"}
_INLINE = {"html", "body", "b", "i", "u", "em", "strong", "span", "font", "a", "td", "pre"}
_TAG = re.compile(rf"</?(?:{'|'.join(_BLOCKS | _INLINE)})(?: [^<>]*+)?/?>", re.IGNORECASE)
_HYPHENATED = re.compile(r"(?<=[a-z]{2})-\n(?=[a-z]{2,}+(?!:))")


def plain_texts(texts: pl.Series) -> pl.Series:
    """A text with no markup, escape or unknown speaker comes through as it is."""
    if not texts.count():
        return texts
    return pl.Series(texts.name, [text and _plain(text) for text in mended(texts)], pl.String)


def _plain(text: str) -> str:
    if is_subtitles(text):
        text = subtitle_turns(text) or text
    elif "<" in text and _TAG.search(text):
        from lxml import etree

        parser = etree.HTMLParser(target=_Page(), encoding="utf-8", huge_tree=True)
        text = etree.fromstring(text.encode(), parser)
    if "-\n" in text:
        text = _HYPHENATED.sub("", text)
    return with_roles(text) if "\n" in text or "[" in text else text


class _Page:
    """Collects a page's text as lxml reads it, a block a line."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._hidden = False

    def start(self, tag: str, _: object) -> None:
        self._hidden = tag in ("style", "script")
        if tag in _BLOCKS:
            self._pieces.append("\n- " if tag == "li" else "\n")

    def end(self, tag: str) -> None:
        self._hidden = False
        self._pieces.append("\n" if tag in _BLOCKS else " " if tag in ("td", "th") else "")

    def data(self, text: str) -> None:
        if not self._hidden:
            self._pieces.append(text)

    def close(self) -> str:
        return "\n".join(filter(None, map(str.strip, "".join(self._pieces).splitlines())))
