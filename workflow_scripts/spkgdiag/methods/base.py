"""What a method is: it learns from training records, and gives others their log-probabilities."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Literal, Self, TypeVar

import polars as pl

from spkgdiag.common.arrays import UNLABELLED, Floats, Integers
from spkgdiag.common.errors import InputError
from spkgdiag.common.plugins import Registry
from spkgdiag.features.settings import TokenSettings

if TYPE_CHECKING:
    from spkgdiag.graph.source import GraphSource
    from spkgdiag.nn.checkpoints import Checkpoints
    from spkgdiag.nn.recipes import Recipes

TEXT_OR_FINDINGS = "the text, or else all findings"


@dataclass(frozen=True)
class MethodSpec:
    """How a method is named, where it is shown, and what it needs.

    >>> MethodSpec("forest", "Random forest", tables=(2,), is_slow=True).role
    'baseline'
    """

    key: str
    title: str
    role: Literal["baseline", "recipe", "variant", "part", "asking"] = "baseline"
    """Ours are tested against the best baseline. A recipe's classifier is saved, a variant changes
    a recipe, and a part is the tuned recipe with something left out."""
    reads: str = "all findings and the patient's words"
    tables: tuple[int, ...] = (1, 2)
    """Table 1 is of the benchmarks, Table 2 of users' datasets, Table 3 the ablation."""
    setting: str = "whole record"
    """What it is handed, in the words of the published rows."""
    cross_validated: bool = True
    uses_graph: bool = False
    uses_gpu: bool = False
    uses_unlabelled: bool = False
    """It is also given the training records without a diagnosis, whose target is `UNLABELLED`."""
    is_slow: bool = False
    """Its jobs start early, so that none is left to run alone at the end."""


@dataclass(frozen=True)
class Context:
    """What a method is given besides the records."""

    seeds: Sequence[int]
    settings: TokenSettings
    """What its own `settings` chose from the config."""
    device: str = "cpu"
    threads: int = 1
    graphs: "GraphSource | None" = None
    """For a method that `uses_graph`."""
    checkpoints: "Checkpoints | None" = None


class LeftOutError(InputError):
    """The method can't run on this machine or these records. A workflow goes on without it."""


class Method(ABC):
    """A row of the tables. `records` are a polars frame with each one's `findings`, the `text`
    that is left without the verdict, `extras` and the patient's `group`. `targets` number the main
    diagnoses from 0, and in training `other_labels` names any further ones.

    >>> import numpy as np
    >>> class Uniform(Method):
    ...     spec = MethodSpec("uniform", "Any class")
    ...     def fit(self, records, targets, context):
    ...         self.classes = targets.max() + 1
    ...         return self
    ...     def predict_log_proba(self, records):
    ...         return np.full((len(records), self.classes), -np.log(self.classes))
    >>> Diagnoser(method=Uniform()).fit(texts, labels).predict_proba(["a cough"]).round(2).tolist()
    [[0.33, 0.33, 0.33]]
    """

    spec: MethodSpec
    note: str = ""
    """Set by `fit`, if it learnt from less than it was given."""

    def settings(self, recipes: "Recipes") -> TokenSettings:
        """The part of the config that it reads, and whose change reruns it."""
        return TokenSettings(*(getattr(recipes.tuned, part.name) for part in fields(TokenSettings)))

    @abstractmethod
    def fit(self, records: pl.DataFrame, targets: Integers, context: Context) -> Self: ...

    @abstractmethod
    def predict_log_proba(self, records: pl.DataFrame) -> Floats:
        """[records, classes], or [seeds, records, classes] where the seed makes a difference."""

    def predict_among(self, records: pl.DataFrame) -> tuple[list[str], Floats] | None:
        """Diseases, and each one's chance of being among a record's diagnoses, as [seeds, records,
        diseases]. Without it, a method's likeliest main diagnoses stand in."""
        return None


M = TypeVar("M", bound=Method)
Registered = TypeVar("Registered", bound=Method | type[Method])
METHODS = Registry[Method]("method", "spkgdiag.methods")


def register_method(method: Registered) -> Registered:
    made: Method = method() if isinstance(method, type) else method
    METHODS.add(made.spec.key, made)
    return method


def fit_method(method: M, training: pl.DataFrame, context: Context) -> M:
    """A fitted copy. The rules, cross-validation and `Diagnoser` all train through this."""
    training = training if method.spec.uses_unlabelled else training.drop_nulls("label")
    labels = training["label"]
    return copy(method).fit(training, class_numbers(labels, classes_of(labels)), context)


def classes_of(labels: pl.Series) -> list[str]:
    """In the order in which every method numbers them."""
    return labels.drop_nulls().unique().sort().to_list()


def class_numbers(labels: pl.Series, classes: Sequence[str]) -> Integers:
    numbers = labels.cast(pl.Enum(classes)).to_physical().cast(pl.Int64)
    return numbers.fill_null(UNLABELLED).to_numpy(writable=True)
