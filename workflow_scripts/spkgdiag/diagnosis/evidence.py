"""Whether a record gives a model anything to go on. Denials alone do not."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Mask
from spkgdiag.extraction.offline.affirmed import affirmed_spans
from spkgdiag.extraction.wordlist import is_content
from spkgdiag.extraction.words import is_han
from spkgdiag.features.tokens import TokenSpace
from spkgdiag.records.marks import ASKED, PRESENT, UNCERTAIN, owners


def has_evidence(records: pl.DataFrame, marks: sp.csr_array, tokens: TokenSpace) -> Mask:
    """A known symptom that is present or that the patient suspects, a known extra input, or a
    known word that the patient affirms."""
    bits, found = marks.data, np.zeros(len(records), bool)
    counts = (bits & PRESENT > 0) | (bits & (UNCERTAIN | ASKED) == UNCERTAIN)
    found[owners(marks)[counts]] = True
    for record in np.flatnonzero(~found).tolist():
        extras, text = records["extras"][record], records["text"][record]
        terms = _affirmed_terms(text if text and tokens.reads_wording else "")
        pairs = () if extras is None else extras
        found[record] = any(map(tokens.reads, pairs)) or any(term in tokens for term in terms)
    return found


def _affirmed_terms(text: str) -> Iterator[str]:
    """A Chinese character says too little alone."""
    for words in affirmed_spans(text):
        yield from (f"word:{word}" for word in words if is_content(word) and len(word) > 1)
        for first, second in pairwise(words):
            if is_han(first) and is_content(first) and is_content(second):
                yield f"pair:{first} {second}"
