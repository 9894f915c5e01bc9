"""From a chat completion to findings, or to the reason why it is of no use."""

from collections.abc import Callable, Iterable
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from spkgdiag.extraction.llm.faults import CUT_OFF, CUT_OFF_REASONING, FILTERED, PROMPT_CUT, Fault
from spkgdiag.records.schema import Source, Status


class QuotedFinding(BaseModel):
    """A finding whose quote has yet to be found in the text."""

    quote: str
    symptom: str
    status: Status
    source: Source


class Reply(BaseModel):
    findings: list[QuotedFinding]


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Details(BaseModel):
    reasoning_tokens: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens_details: _Details | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def joined(replies: Iterable[Reply]) -> Reply:
    return Reply(findings=[claim for reply in replies for claim in reply.findings])


def read_completion(
    body: bytes | str, was_cut: Callable[[int], bool] = lambda _: False
) -> Reply | Fault:
    """`was_cut` judges the number of tokens that the server says it read."""
    try:
        completion = _Completion.model_validate_json(body)
    except ValidationError:
        return Fault("not a chat completion")
    choice, usage = completion.choices[0], completion.usage or _Usage()
    if was_cut(usage.prompt_tokens or 0):
        return PROMPT_CUT
    if choice.finish_reason == "length":
        return CUT_OFF_REASONING if _has_reasoned(choice.message, usage) else CUT_OFF
    if choice.finish_reason == "content_filter":
        return FILTERED
    if choice.message.refusal:
        return Fault("refused")
    try:
        return Reply.model_validate_json(choice.message.content or "")
    except ValidationError:
        return Fault("not in the schema")


def _has_reasoned(message: _Message, usage: _Usage) -> bool:
    """Servers show the reasoning, count it, or only leave the reply empty."""
    counted = (usage.completion_tokens_details or _Details()).reasoning_tokens
    return bool(message.reasoning or message.reasoning_content or counted or not message.content)
