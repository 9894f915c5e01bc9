"""The Batch API's input and output files."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, Final

from pydantic import BaseModel, ValidationError

from spkgdiag.extraction.llm.prompt import request_body
from spkgdiag.extraction.llm.replies import Reply, read_completion
from spkgdiag.extraction.llm.settings import LLMSettings

ENDPOINT: Final = "/v1/chat/completions"
MAX_REQUESTS = 50_000
MAX_BYTES = 100_000_000  # Half of what the API takes, as the file is held in memory.


class _Response(BaseModel):
    status_code: int
    body: Any = None


class _Result(BaseModel):
    custom_id: str
    response: _Response | None = None


def input_files(parts: Mapping[str, str], settings: LLMSettings) -> Iterator[dict[str, bytes]]:
    """Each file as its lines, by key."""
    lines: dict[str, bytes] = {}
    size = 0
    for key, text in parts.items():
        request = {"custom_id": key, "method": "POST", "url": ENDPOINT}
        line = json.dumps(request | {"body": request_body(text, settings)}, ensure_ascii=False)
        encoded = f"{line}\n".encode()
        if lines and (len(lines) == MAX_REQUESTS or size + len(encoded) > MAX_BYTES):
            yield lines
            lines, size = {}, 0
        lines[key] = encoded
        size += len(encoded)
    if lines:
        yield lines


def read_results(content: bytes) -> Iterator[tuple[str, Reply | str]]:
    """Each key with its reply or its fault, in any order."""
    for line in content.splitlines():
        try:
            result = _Result.model_validate_json(line)
        except ValidationError:
            continue  # Its request stays unanswered, and is sent again.
        if result.response is None:
            yield result.custom_id, "not run before its batch ended"
        elif result.response.status_code != 200:
            yield result.custom_id, f"rejected: HTTP {result.response.status_code}"
        else:
            yield result.custom_id, read_completion(json.dumps(result.response.body))
