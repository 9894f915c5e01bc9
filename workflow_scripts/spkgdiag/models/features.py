"""What a recipe makes of records. It is fitted on the training ones."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats
from spkgdiag.graph.index import patient_vectors
from spkgdiag.models.bayes import bayes_opinions
from spkgdiag.models.patient_graph import PatientGraph
from spkgdiag.models.predictions import number_classes
from spkgdiag.models.recipes import Recipe
from spkgdiag.models.tokens import TokenSpace, count_tokens
from spkgdiag.models.whitening import fit_whitening, whiten
from spkgdiag.records.findings import in_training, incidence, vocabulary
from spkgdiag.records.schema import STATUSES
from spkgdiag.records.splits import cross_validation_folds

WHITENED_LENGTH = 0.7
"""Of one symptom's whitened vector, beside its token's 1."""


@dataclass(frozen=True)
class Features:
    recipe: Recipe
    tokens: TokenSpace
    whitening: Floats

    @classmethod
    def fit(cls, records: pl.DataFrame, vectors: Floats, recipe: Recipe) -> "Features":
        """`vectors` has a row for each symptom in the vocabulary of all the `records`."""
        training = records.filter("training")
        whitening: Floats = np.zeros((0, 0))
        if recipe.whitened:
            whitening = fit_whitening(vectors[in_training(records)], recipe.whitened)
        tokens = TokenSpace.fit(count_tokens(training, recipe), training)
        return cls(recipe, tokens, whitening)

    def graph(self, records: pl.DataFrame, vectors: Floats, members: sp.csr_array) -> PatientGraph:
        findings, training = records["findings"], records["training"].to_numpy()
        names = vocabulary(findings)
        present, *others = (incidence(findings, names, status) for status in STATUSES)
        if self.recipe.whitened:
            spread = WHITENED_LENGTH * whiten(vectors, self.whitening)
            channels = [present, sum(others, present)] if self.recipe.details else [present]
            dense = np.hstack([channel @ spread for channel in channels])
        else:
            dense = patient_vectors(present, vectors)
        tokens = opinions = folds = None
        if self.tokens.tokens:
            tokens = self.tokens.matrix(count_tokens(records, self.recipe), len(records))
        if self.recipe.folds > 1:
            labels, groups = number_classes(records)[1], records["group"].to_numpy()[training]
            folds = cross_validation_folds(labels, groups, self.recipe.folds, seed=0)
            if self.recipe.naive_bayes:
                opinions = bayes_opinions(present, training, labels, folds)
        return PatientGraph(present, dense, training, members, tokens, opinions, folds)
