"""The usual input of a text classifier."""

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.features.base import Featurizer
from spkgdiag.features.extras import extra_terms, fit_scales
from spkgdiag.features.findings import finding_terms, has_real_order
from spkgdiag.features.terms import Terms
from spkgdiag.features.wording import count_terms
from spkgdiag.records.findings import vocabulary
from spkgdiag.records.marks import mark, numbered

MOST_TERMS = 2**17
"""The commonest are kept. At a hospital's size the rest are nearly all pairs of words that one
record has."""


class BagOfWords(Featurizer):
    """Counts of all the terms of the text, however rare, or of the findings of a record without
    text, and its extra inputs.

    >>> from spkgdiag.records.schema import record_table
    >>> bag = BagOfWords().fit(record_table([{"text": "a b"}]))
    >>> list(bag.numbers)
    ['word:a', 'word:b', 'pair:a b']
    """

    def fit_transform(self, records: pl.DataFrame) -> sp.csr_array:
        self._scales = fit_scales(records["extras"])
        terms = self._terms(records, is_training=True)
        uses = terms.uses
        commonest = np.argsort(-uses, kind="stable")[: min(MOST_TERMS, np.count_nonzero(uses))]
        self.numbers = numbered(terms.names[term] for term in commonest)
        return terms.under(self.numbers)

    def transform(self, records: pl.DataFrame) -> sp.csr_array:
        return self._terms(records, is_training=False).under(self.numbers)

    def _terms(self, records: pl.DataFrame, is_training: bool) -> Terms:
        listed = records.select(pl.when(pl.col("text").is_null()).then("findings")).to_series()
        symptoms, extras = vocabulary(listed), extra_terms(records["extras"], self._scales)
        marks = mark(listed, numbered(symptoms))
        order = not is_training or has_real_order(records, marks)
        findings = finding_terms(marks, symptoms, True, order)
        counted = Terms(extras.names, extras.counts.ceil())
        return Terms.joined([count_terms(records["text"]), counted, findings])
