"""The settings of a network and its training."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Recipe:
    width: int = field(metadata={"ge": 1})
    layers: int = field(metadata={"ge": 1})
    dropout: float = field(metadata={"ge": 0, "lt": 1})
    learning_rate: float = field(metadata={"gt": 0})
    batch_size: int = field(metadata={"ge": 2})
    epochs: int = field(metadata={"ge": 1})
