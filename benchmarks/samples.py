"""Readers and scores for the annotated text that extraction is measured on."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

SHARED = Path(__file__).resolve().parents[2] / "shared"
SYMPTOM_TAGS = {"ADR", "WD", "SSI", "trieu_chung_benh"}
Findings = Sequence[Mapping[str, Any]]


class Span(NamedTuple):
    start: int
    end: int
    tag: str


class Sentence(NamedTuple):
    text: str
    spans: list[Span]


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def read_conll(path: Path) -> list[Sentence]:
    """Each sentence is its tokens with a space between them."""
    sentences = []
    for block in path.read_text("utf-8").strip().split("\n\n"):
        text, spans = "", list[Span]()
        for token, tag in (line.rsplit(maxsplit=1) for line in block.strip().splitlines()):
            if tag != "O":
                start = spans.pop().start if tag[0] == "I" and spans else len(text)
                spans.append(Span(start, len(text) + len(token), tag[2:]))
            text += f"{token} "
        sentences.append(Sentence(text.rstrip(), spans))
    return sentences


def overlap_scores(
    sentences: Sequence[Sentence], found: Sequence[Findings], places: int | None = None
) -> dict[str, float]:
    """A finding is right if its quote overlaps any marked span, and a symptom's span is recalled if
    a quote overlaps it. A quote stands wherever its words occur, or in its first `places`."""
    right, recalled = [], []
    for (text, spans), findings in zip(sentences, found, strict=True):
        patterns = (rf"(?<!\w){re.escape(finding['quote'])}(?!\w)" for finding in findings)
        quoted = [list(re.finditer(pattern, text))[:places] for pattern in patterns]
        right += [any(_overlaps(own, span) for span in spans) for own in quoted]
        recalled += [
            any(_overlaps(own, span) for own in quoted)
            for span in spans
            if span.tag in SYMPTOM_TAGS
        ]
    precision, recall = sum(right) / max(len(right), 1), sum(recalled) / len(recalled)
    f1 = 2 * precision * recall / (precision + recall) if recall else 0.0
    return {"precision": precision, "recall": recall, "F1": f1}


def _overlaps(places: Sequence[re.Match[str]], span: Span) -> bool:
    return any(place.start() < span.end and span.start < place.end() for place in places)


def status_of(symptom: str, findings: Findings) -> str:
    """The last word on a symptom, or `none`."""
    return str({found["symptom"]: found["status"] for found in findings}.get(symptom, "none"))
