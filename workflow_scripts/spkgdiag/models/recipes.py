"""The settings of a network and its training."""

from dataclasses import dataclass, field
from typing import Literal

MOST_TOKEN_VECTORS = 2**14
"""Every token has a vote, but only so many of the commonest have a vector. They come first."""


@dataclass(frozen=True)
class Reading:
    """What is read of a record as tokens, besides its extra inputs."""

    identity: bool = False
    details: bool = False
    wording: bool = False


@dataclass(frozen=True, kw_only=True)
class Recipe(Reading):
    """The fields with defaults go beyond the paper, and by default are off."""

    width: int = field(metadata={"ge": 1})
    layers: int = field(metadata={"ge": 1})
    dropout: float = field(metadata={"ge": 0, "lt": 1})
    learning_rate: float = field(metadata={"gt": 0})
    batch_size: int = field(metadata={"ge": 2})
    epochs: int = field(metadata={"ge": 1})
    optimiser: Literal["adagrad", "adamw"] = "adagrad"
    max_batches: int | None = field(default=None, metadata={"ge": 1})
    input_dropout: float = field(default=0, metadata={"ge": 0, "lt": 1})
    whitened: int = field(default=0, metadata={"ge": 0})
    folds: int = field(default=1, metadata={"ge": 1})
    naive_bayes: bool = False
    twins: bool = False

    def __post_init__(self) -> None:
        if self.blends and self.folds < 2:
            raise ValueError(
                "naive_bayes and twins are weighed on held-out folds, so set folds to 2 or more"
            )

    @property
    def blends(self) -> bool:
        return self.naive_bayes or self.twins
