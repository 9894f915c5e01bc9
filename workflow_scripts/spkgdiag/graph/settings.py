"""How subgraphs are sampled."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class SamplingSettings:
    k: int = field(metadata={"ge": 1})
    hops: int = field(metadata={"ge": 1})
