"""Which chat model reads the records, and how it is asked."""

from dataclasses import dataclass, field
from typing import Any

from spkgdiag.common.service_settings import ServiceSettings

SECTION = "extraction.llm"


@dataclass(frozen=True)
class LLMSettings(ServiceSettings):
    model: str | None
    options: dict[str, Any]
    max_characters: int = field(metadata={"ge": 200})
    batch: bool = field(compare=False)
    batch_poll_seconds: float = field(compare=False, metadata={"gt": 0})
