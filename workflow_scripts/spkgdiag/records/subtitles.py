"""WebVTT, SRT and speech recognisers' segments, as a turn a line."""

import html
import re
from collections.abc import Iterable
from typing import Any

MALFORMED = (
    "a subtitle is not a line of times with its words below and an empty line above. "
    "Mend it, or export the transcript again."
)
_TIME = r"\d+:\d[\d:.,]{1,10}"
_SECONDS = rf"(?:{_TIME}|\d+\.\d+s)"
_TIMING = rf"{_TIME} *--> *{_TIME}|\d:[\d:.]{{9}},\d:[\d:.]{{9}}"
_FORMATS = re.compile(
    rf"\s*+(?:(?P<vtt>WEBVTT)|(?P<srt>\d+\s+{_TIME} *-->)|(?P<sbv>\d:[\d:.]{{9}},\d:)"
    rf"|(?P<cues>{_TIME}[.,]\d{{3}} *-->)|(?P<printed>\[{_SECONDS} *-+>? *{_SECONDS}\]))"
)
_CUE = re.compile(rf"^(?:{_TIMING}).*\n[^\S\n]*\S", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.\S+)? ([^<>\n]+)>\s*")
_RUN_ON = re.compile(r"(?:\.\.\.|…) (?:\.\.\.|…)?(?=[a-z])")
_SPOKEN = re.compile(
    r"(?:- )?(?P<label>[^\d\s:.,?][^:?]{0,39}: |\[[^\]]{1,30}\] )?\s*(?P<words>.*)"
)


def is_subtitles(text: str) -> bool:
    return bool(_FORMATS.match(text))


def subtitle_turns(text: str) -> str | None:
    """None if a cue is malformed, since the library would leave it out without a word."""
    import webvtt

    kind = str(start.lastgroup) if (start := _FORMATS.match(text)) else "vtt"
    if kind == "printed":  # As Whisper prints its segments.
        return _turns(re.sub(r"(?m)^\s*\[\d[^\]\n]*\]", "", text).splitlines())
    voiced = _VOICE.sub(r"\1: ", re.sub(r"</v> ?(?=<v)", "\n", text.strip()))
    lines = [line.strip() for line in voiced.splitlines()]
    if kind == "cues":  # Copied from a file, without its first lines.
        kind = "vtt"
        lines = ["WEBVTT", "", *(re.sub(r"(?<=:\d\d),(?=\d{3})", ".", line) for line in lines)]
    try:
        captions = webvtt.from_buffer(lines, kind).captions
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError):
        return None
    if len(captions) < len(_CUE.findall(text)):
        return None
    return _turns(line for caption in captions for line in html.unescape(caption.text).splitlines())


def segment_turns(segments: Iterable[dict[str, Any]]) -> str:
    """Each segment has a `text`, and may have a `speaker`."""

    def line(segment: dict[str, Any]) -> str:
        speaker = str(segment.get("speaker") if segment.get("speaker") is not None else "")
        if speaker.isdigit() or (len(speaker) == 1 and speaker not in "DP"):
            speaker = f"Speaker {speaker}"
        return f"{speaker}: " * bool(speaker) + " ".join((segment["text"] or "").split())

    return _turns(map(line, segments))


def _turns(lines: Iterable[str]) -> str:
    """A cue ends where the screen is full, so what one speaker says in a row is one line."""
    turns: list[list[str]] = []
    speaker = None
    for spoken in filter(None, (_SPOKEN.match(line.strip()) for line in lines)):
        if not turns or spoken["label"] not in (None, speaker):
            speaker = spoken["label"]
            turns.append([speaker.strip()] if speaker else [])
        turns[-1].append(spoken["words"])
    joined = "\n".join(" ".join(filter(None, words)) for words in turns)
    return _RUN_ON.sub(" ", joined)
