"""Which encoder turns phrases into vectors."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EmbeddingSettings:
    model: str
