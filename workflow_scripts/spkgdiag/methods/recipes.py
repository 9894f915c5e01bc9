"""The paper's recipe and the tuned one, and the tuned one given less."""

from functools import partial
from typing import Self

import polars as pl

from spkgdiag.common.arrays import Integers
from spkgdiag.methods.base import Context, classes_of, register_method
from spkgdiag.methods.network import SPKGDiag, graph_spec
from spkgdiag.records.findings import vocabulary, with_only


class WithoutDiseaseNames(SPKGDiag):
    def fit(self, records: pl.DataFrame, targets: Integers, context: Context) -> Self:
        return super().fit(without_disease_names(records), targets, context)


def without_disease_names(training: pl.DataFrame) -> pl.DataFrame:
    """Drops every finding whose name holds a class's or is part of one, true symptoms too."""
    classes = {label.casefold() for label in classes_of(training["label"])}
    unnamed = [
        symptom
        for symptom in vocabulary(training["findings"])
        if not any(symptom.casefold() in name or name in symptom.casefold() for name in classes)
    ]
    return with_only(training, unnamed)


_in_table1 = partial(graph_spec, tables=(1,), cross_validated=False)
_PAPER = graph_spec(
    "paper", "SPKGDiag (paper recipe)", role="recipe", reads="present findings",
    cross_validated=False,
)  # fmt: skip
_WORDLESS = _in_table1(
    "tuned_annotations", "Tuned, findings alone", role="recipe", reads="all findings"
)
# The rule `inquire` fills this row, with the classifier of the one above.
_ASKING = _in_table1(
    "asking", "SPKGDiag (tuned), 20 questions", role="asking", setting="asks questions",
    reads="explicit findings, then answers",
)  # fmt: skip

register_method(SPKGDiag(graph_spec("tuned", "SPKGDiag (tuned)", role="recipe")))
register_method(SPKGDiag(_PAPER, "paper"))
register_method(SPKGDiag(_WORDLESS, changes={"wording": False}))
register_method(SPKGDiag(_ASKING, changes={"wording": False}))
register_method(
    WithoutDiseaseNames(_in_table1("tuned_no_names", "Tuned, disease-named findings removed"))
)
