"""The tuned recipe without each of its parts. Cross-validation says what each is worth."""

from functools import partial
from typing import Self

import polars as pl

from spkgdiag.common.arrays import Integers
from spkgdiag.methods.base import Context, LeftOutError, register_method
from spkgdiag.methods.network import SPKGDiag, graph_spec


class WithoutWording(SPKGDiag):
    def fit(self, records: pl.DataFrame, targets: Integers, context: Context) -> Self:
        if not records["text"].count():
            raise LeftOutError
        return super().fit(records, targets, context)


_part = partial(graph_spec, role="part", tables=())

register_method(SPKGDiag(_part("without_graph", "the graph"), graph="none"))
for setting, title, off in (
    ("identity", "symptom identity", False),
    ("details", "status and source", False),
    ("whitened", "whitening", 0),
    ("wording", "the patient's words", False),
    ("naive_bayes", "the naive Bayes blend", False),
    ("twins", "the twins", False),
    ("input_dropout", "input dropout", 0),
):
    kind = WithoutWording if setting == "wording" else SPKGDiag
    register_method(kind(_part(f"without_{setting}", title), changes={setting: off}))
