"""The settings of a network and its training."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

from spkgdiag.features.settings import TokenSettings

PAPER_LAYER = "mpnn"
MOST_STRETCH = 5
"""How many times its epochs a recipe may take to learn numbers."""


@dataclass(frozen=True, kw_only=True)
class Recipe(TokenSettings):
    """The fields with defaults go beyond the paper, and by default are off."""

    width: int = field(metadata={"ge": 1})
    layers: int = field(metadata={"ge": 1})
    dropout: float = field(metadata={"ge": 0, "lt": 1})
    learning_rate: float = field(metadata={"gt": 0})
    batch_size: int = field(metadata={"ge": 2})
    epochs: int = field(metadata={"ge": 1})
    most_width: int = field(default=0, metadata={"ge": 0})
    vote_pace: float = field(default=1, metadata={"gt": 0})
    layer: str = PAPER_LAYER
    optimiser: Literal["adagrad", "adamw"] = "adagrad"
    max_batches: int | None = field(default=None, metadata={"ge": 1})
    steps_for_numbers: int = field(default=0, metadata={"ge": 0})
    input_dropout: float = field(default=0, metadata={"ge": 0, "lt": 1})
    whitened: int = field(default=0, metadata={"ge": 0})
    folds: int = field(default=1, metadata={"ge": 1})
    naive_bayes: bool = False
    twins: bool = False
    ridge: bool = False
    other_labels: bool = False
    guesses: bool = False

    def __post_init__(self) -> None:
        if self.blends and self.folds < 2:
            raise ValueError(
                "naive_bayes, twins and ridge are weighed on held-out folds, so set folds to 2 "
                "or more"
            )

    @property
    def blends(self) -> bool:
        return self.naive_bayes or self.twins or self.ridge or (self.guesses and self.folds > 1)

    def batch_size_for(self, records: int) -> int:
        return max(self.batch_size, math.ceil(records / (self.max_batches or math.inf)))

    def for_classes(self, classes: int) -> "Recipe":
        """Many need a wider network. It learns in fewer steps, and its votes must not outrun it."""
        width = max(self.width, min(self.most_width, classes // 2))
        pace = self.vote_pace * self.width / width
        steps = self.steps_for_numbers * self.width / width
        return replace(self, width=width, vote_pace=pace, steps_for_numbers=round(steps))

    def for_lists_of(self, findings: float) -> "Recipe":
        """Records with only one or two findings have none to spare for input dropout."""
        return replace(self, input_dropout=self.input_dropout * min(max((findings - 1) / 2, 0), 1))

    def for_numbers(self, records: int) -> "Recipe":
        """They take more steps to learn."""
        needed = math.ceil(self.steps_for_numbers * self.batch_size_for(records) / records)
        return replace(self, epochs=min(max(self.epochs, needed), MOST_STRETCH * self.epochs))


@dataclass(frozen=True)
class Recipes:
    paper: Recipe
    tuned: Recipe

    @property
    def ablation(self) -> Recipe:
        """Table 3's: the paper's inputs and network with one layer, on the tuned schedule."""
        keys = "optimiser", "learning_rate", "batch_size", "max_batches", "epochs"
        schedule = {key: getattr(self.tuned, key) for key in keys}
        return replace(self.paper, layers=1, layer=PAPER_LAYER, **schedule)
