"""What each method makes of a few labels. The other training records stay, unlabelled."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Integers
from spkgdiag.features.settings import TokenSettings
from spkgdiag.graph.source import GraphSource
from spkgdiag.methods.base import Context, Method, classes_of, fit_method
from spkgdiag.methods.few_labels.choice import choose, linked_view
from spkgdiag.records.history import with_earlier_diagnoses
from spkgdiag.records.schema import LABELS, count_classes

OFFERED = 0.8
"""The share of the records that a draw may choose from. Otherwise all draws would choose alike."""


@dataclass(frozen=True)
class Draw:
    training: pl.DataFrame
    sizes: list[int]
    """How many labels are shown at each step, from the fewest. Each step keeps the earlier ones."""
    seed: int

    def at_random(self) -> Iterator[pl.DataFrame]:
        return (self._showing(self._shuffled()[:size]) for size in self.sizes)

    def chosen(self, settings: TokenSettings, graphs: GraphSource) -> Iterator[pl.DataFrame]:
        """As by `spkgdiag to-label`, with a sheet for each step."""
        order, rng = self._shuffled(), np.random.default_rng(self.seed)
        offered, shown = order[: round(OFFERED * len(order))], order[:0]
        view = linked_view(self._showing(shown), settings, graphs)
        for size in self.sizes:
            shown = np.append(shown, choose(view, offered, shown, size - len(shown), rng))
            yield self._showing(shown)

    def _shuffled(self) -> Integers:
        labelled = self.training["label"].is_not_null().arg_true().to_numpy().astype(np.int64)
        return np.random.default_rng(self.seed).permutation(labelled)

    def _showing(self, rows: Integers) -> pl.DataFrame:
        is_shown = pl.Series(np.isin(np.arange(len(self.training)), rows))
        hidden = self.training.with_columns(pl.when(is_shown).then(pl.col(LABELS)))
        return with_earlier_diagnoses(hidden)


def sizes_of(training: pl.DataFrame, labels_a_class: list[int]) -> dict[int, int]:
    """The total for each of them that the records have enough labels for."""
    classes, most = count_classes(training), OFFERED * training["label"].count()
    return {each: each * classes for each in sorted(labels_a_class) if each * classes <= most}


def calls(
    methods: Mapping[str, tuple[Method, Context]], training: pl.DataFrame, tested: pl.DataFrame
) -> Iterator[tuple[str, pl.Series]]:
    """Each method's diagnoses of the `tested` records."""
    classes = pl.Series(classes_of(training["label"]))
    for key, (method, context) in methods.items():
        logs = fit_method(method, training, context).predict_log_proba(tested)
        yield key, classes.gather(logs.reshape(len(tested), -1).argmax(axis=1))
