"""From a request to typed values, or to one sentence on what is wrong with it."""

from codecs import BOM_UTF8
from typing import Any

from msgspec import DecodeError, ValidationError, convert
from msgspec.json import decode
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from spkgdiag.server import limits


async def body_of(request: Request) -> bytearray:
    """One that says it is too large is not read. One sent in chunks is read up to the limit."""
    _refuse_large(int(request.headers.get("content-length", 0)))
    kind = request.headers.get("content-type", "").partition(";")[0]
    if kind.strip().lower() != "application/json":
        raise HTTPException(415, "Send JSON, with the header 'Content-Type: application/json'.")
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            _refuse_large(len(body))
    except ClientDisconnect:
        raise HTTPException(400, "The request was cut short.") from None
    return body


def decoded(body: bytearray, kind: Any) -> Any:
    try:
        return decode(body.removeprefix(BOM_UTF8), type=kind)
    except ValidationError as error:
        raise _misfit("body", error) from None
    except (DecodeError, UnicodeError) as error:
        raise HTTPException(400, f"The body is not valid JSON in UTF-8 ({error}).") from None


def options_of(request: Request, kind: Any) -> Any:
    try:
        return convert(dict(request.query_params), kind, strict=False)
    except ValidationError as error:
        raise _misfit("query", error) from None


def _misfit(part: str, error: ValidationError) -> HTTPException:
    fault = str(error).replace(" - at ", " at ")[:300]
    if fault.startswith("Invalid enum"):
        fault += "; a status is present, absent or uncertain, and an answer is yes, no or skip"
    return HTTPException(422, f"The {part} does not fit /openapi.json: {fault}.")


def _refuse_large(size: int) -> None:
    if size > limits.BODY_BYTES:
        raise HTTPException(413, f"A request may have {limits.BODY_BYTES:,} bytes, so send less.")
