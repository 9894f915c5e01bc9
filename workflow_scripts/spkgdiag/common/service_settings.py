"""How to reach a server that speaks OpenAI's API."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class ServiceSettings:
    """Fields that are left out of comparisons change no result."""

    base_url: str = field(metadata={"pattern": r"^https?://[^\s/@?#]+(/[^\s?#]*)?$"})
    api_key_env: str | None = field(compare=False, metadata={"pattern": r"^[A-Za-z_]\w*$"})
    concurrency: int = field(compare=False, metadata={"ge": 1, "le": 1000})
    requests_per_minute: float | None = field(compare=False, metadata={"gt": 0})
    tokens_per_minute: float | None = field(compare=False, metadata={"gt": 0})
    timeout_seconds: float = field(compare=False, metadata={"gt": 0})
    retries: int = field(compare=False, metadata={"ge": 0})
