"""From a chat completion to findings, or to the reason why it is of no use."""

from pydantic import BaseModel, Field, ValidationError

from spkgdiag.records.schema import Source, Status

EARLY_ENDS = {"length": "cut off", "content_filter": "stopped by the content filter"}


class Claim(BaseModel):
    """A finding whose quote has yet to be found in the text."""

    quote: str
    symptom: str
    status: Status
    source: Source


class Reply(BaseModel):
    findings: list[Claim]


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


def read_completion(completion: bytes | str) -> Reply | str:
    """The reply, or else its fault in a few words of ours."""
    try:
        choice = _Completion.model_validate_json(completion).choices[0]
    except ValidationError:
        return "not a chat completion"
    if choice.finish_reason in EARLY_ENDS:
        return EARLY_ENDS[choice.finish_reason]
    if choice.message.refusal:
        return "refused"
    try:
        return Reply.model_validate_json(choice.message.content or "")
    except ValidationError:
        return "not in the schema"
