"""How a request ends."""

from traceback import format_tb
from typing import NamedTuple

from msgspec.json import encode

from spkgdiag.server.messages import Refusal


class Outcome(NamedTuple):
    status: int
    json: bytes
    log: str | None = None


def refusal(status: int, sentence: str) -> Outcome:
    return Outcome(status, encode(Refusal(sentence)))


def unexpected(error: BaseException) -> Outcome:
    """Only where it arose is logged, since its message could quote the patient."""
    where = f"{type(error).__name__} at\n{''.join(format_tb(error.__traceback__))}"
    return refusal(500, "The server failed, and its log says where.")._replace(log=where)
