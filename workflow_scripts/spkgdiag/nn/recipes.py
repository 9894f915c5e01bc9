"""The settings of a network and its training."""

from dataclasses import dataclass, field, replace
from typing import Literal

from spkgdiag.features.settings import TokenSettings

PAPER_LAYER = "mpnn"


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
    input_dropout: float = field(default=0, metadata={"ge": 0, "lt": 1})
    whitened: int = field(default=0, metadata={"ge": 0})
    folds: int = field(default=1, metadata={"ge": 1})
    naive_bayes: bool = False
    twins: bool = False
    ridge: bool = False
    other_labels: bool = False

    def __post_init__(self) -> None:
        if self.blends and self.folds < 2:
            raise ValueError(
                "naive_bayes, twins and ridge are weighed on held-out folds, so set folds to 2 "
                "or more"
            )

    @property
    def blends(self) -> bool:
        return self.naive_bayes or self.twins or self.ridge

    def adapted(self, classes: int, findings: float) -> "Recipe":
        """Many classes need a wider network, whose votes must not outrun it. Records with only one
        or two `findings` each, and no words, have none to spare for input dropout."""
        width = max(self.width, min(self.most_width, classes // 2))
        spare = min(max((findings - 1) / 2, 0), 1)
        pace, hidden = self.vote_pace * self.width / width, self.input_dropout * spare
        return replace(self, width=width, vote_pace=pace, input_dropout=hidden)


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
