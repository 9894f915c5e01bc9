"""The usual input of a text classifier."""

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.features.base import Featurizer
from spkgdiag.features.findings import finding_terms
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
        terms = _terms(records)
        uses = terms.uses
        commonest = np.argsort(-uses, kind="stable")[: min(MOST_TERMS, np.count_nonzero(uses))]
        self.numbers = numbered(terms.names[term] for term in commonest)
        return terms.under(self.numbers)

    def transform(self, records: pl.DataFrame) -> sp.csr_array:
        return _terms(records).under(self.numbers)


def _terms(records: pl.DataFrame) -> Terms:
    listed = records.select(pl.when(pl.col("text").is_null()).then("findings")).to_series()
    symptoms = vocabulary(listed)
    findings = finding_terms(mark(listed, numbered(symptoms)), symptoms, details=True)
    return Terms.joined([count_terms(records["text"]), Terms.of_lists(records["extras"]), findings])
