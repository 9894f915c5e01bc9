"""Which encoder turns phrases into vectors."""

from dataclasses import dataclass, field
from typing import Literal

from spkgdiag.common.service_settings import ServiceSettings


@dataclass(frozen=True)
class EmbeddingSettings(ServiceSettings):
    """All but `provider` and `model` are for the provider `openai` alone."""

    provider: Literal["local", "openai"]
    model: str
    dimensions: int | None = field(metadata={"ge": 1})
    inputs_per_request: int = field(compare=False, metadata={"ge": 1, "le": 2048})
