"""Records as weighted tokens: findings, extra inputs and wording."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers, Mask
from spkgdiag.common.privacy import MIN_PATIENTS
from spkgdiag.features.base import Featurizer
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.features.extras import extra_terms, fit_scales, pair_terms
from spkgdiag.features.findings import CHANNELS, finding_terms, has_real_order
from spkgdiag.features.numbers import Scale
from spkgdiag.features.settings import MOST_TOKEN_VECTORS, TokenSettings
from spkgdiag.features.terms import Terms, count
from spkgdiag.features.wording import count_terms, patients_words
from spkgdiag.graph.subgraphs import NOBODY
from spkgdiag.records.findings import vocabulary
from spkgdiag.records.history import EARLIER_DIAGNOSES
from spkgdiag.records.marks import mark, numbered, owners
from spkgdiag.records.schema import count_classes

WORDING_LENGTH = 5.0
"""The length of a record's wording vector, where each finding adds 1 on its own axis."""
TYPICAL_LENGTH = 2.5
"""Each record's length is pulled halfway to this, on a log scale."""
MOST_TERMS = 2**16
"""Of the terms of wording and extra inputs, those that the most patients used are kept."""
MOST_VOTES = 2**23
"""Each term has a vote for each class, so with many classes fewer are kept."""
_ALWAYS_KEPT = ("number:", *(f"extra:{kind}" for kind in EARLIER_DIAGNOSES))
"""They hold nobody's own words."""

_CHANNEL_BITS = np.array(list(CHANNELS.values()), np.uint8)


@dataclass(frozen=True)
class TokenSpace:
    """The tokens seen in training, with the inverse document frequency of those from wording."""

    symptoms: list[str]
    tokens: list[str]
    idf: list[float]
    scales: list[Scale] = field(default_factory=list)

    @classmethod
    def fit(
        cls, training: pl.DataFrame, settings: TokenSettings
    ) -> tuple["TokenSpace", EncodedRecords]:
        """Also the records, encoded. Patients' own words are kept only where enough of them used
        the same."""
        symptoms, everyone = vocabulary(training["findings"]), np.arange(len(training))
        marks = mark(training["findings"], numbered(symptoms))
        scales, groups = fit_scales(training["extras"]), training["group"].rank("dense")
        terms = _terms(training, settings.wording, scales)
        visits = count(everyone, groups.to_numpy(), (len(training), len(training) + 1)).T.tocsr()
        patients, records = Terms(terms.names, visits @ terms.counts).uses, terms.uses
        is_safe = np.array([name.startswith(_ALWAYS_KEPT) for name in terms.names], bool)
        shared = np.flatnonzero(patients >= np.where(is_safe, 1, MIN_PATIENTS))
        ranked = sorted(shared, key=lambda t: (not is_safe[t], -patients[t], terms.names[t]))
        most = min(MOST_TERMS, MOST_VOTES // max(count_classes(training), 1) + is_safe.sum())
        uses = {terms.names[term]: records[term] for term in ranked[:most]}
        if settings.identity:
            order = settings.order and has_real_order(training, marks)
            found = finding_terms(marks, symptoms, settings.details, order)
            uses |= {name: n for name, n in zip(found.names, found.uses, strict=True) if n}
        by_use = sorted(uses, key=lambda token: (-uses[token], token))
        tokens = sorted(by_use[:MOST_TOKEN_VECTORS]) + sorted(by_use[MOST_TOKEN_VECTORS:])
        idf = 1 + np.log((1 + len(training)) / (1 + np.array([uses[token] for token in tokens])))
        space = cls(symptoms, tokens, idf.tolist(), scales)
        return space, EncodedRecords(marks, terms.under(space._numbers), everyone)

    def encode(self, records: pl.DataFrame, own: Integers | None = None) -> EncodedRecords:
        """`own` are their places in training, if any. A symptom that training lacks is left out."""
        own = np.full(len(records), NOBODY) if own is None else own
        return EncodedRecords(self.mark(records), self.count(records), own)

    def mark(self, records: pl.DataFrame) -> sp.csr_array:
        return mark(records["findings"], self.symptom_numbers)

    @cached_property
    def symptom_numbers(self) -> dict[str, int]:
        return numbered(self.symptoms)

    def __contains__(self, token: str) -> bool:
        return token in self._numbers

    @cached_property
    def extras(self) -> list[str]:
        """The categories, each as "column=value"."""
        return [token.removeprefix("extra:") for token in self.tokens if token.startswith("extra:")]

    def reads(self, pair: str) -> bool:
        """Whether it makes anything of this "column=value"."""
        column, _, cell = pair.partition("=")
        numbers = (scale.notation.read(cell) for scale in self.scales if scale.column == column)
        return f"extra:{pair}" in self or next(numbers, None) is not None

    @cached_property
    def reads_wording(self) -> bool:
        return bool(self.is_wording.any())

    def count(self, records: pl.DataFrame) -> sp.csr_array:
        """Records by tokens: how often each has those of wording and extra inputs."""
        worded = self.reads_wording and records["text"].count() > 0
        if not worded and not records["extras"].list.len().sum():
            return sp.csr_array((len(records), len(self.tokens)), dtype=np.float32)
        return _terms(records, worded, self.scales).under(self._numbers)

    def count_pairs(self, pairs: list[str]) -> sp.csr_array:
        """The tokens of each "column=value"."""
        return pair_terms(pairs, self.scales).under(self._numbers)

    def without_wording(self, records: EncodedRecords) -> EncodedRecords:
        terms = records.terms.copy()
        terms.data *= ~self.is_wording[terms.indices]
        terms.eliminate_zeros()
        return replace(records, terms=terms)

    def matrix(self, records: EncodedRecords) -> sp.csr_array:
        """Records by tokens, weighted."""
        marks, counts = records.marks, records.terms
        tokens = self._symptom_tokens[marks.indices]
        cells, channels = ((tokens >= 0) & (marks.data[:, None] & _CHANNEL_BITS > 0)).nonzero()
        places = owners(marks)[cells].astype(np.int32), tokens[cells, channels]
        matrix = sp.csr_array((np.ones(len(cells), np.float32), places), counts.shape)
        if counts.nnz:
            matrix = (matrix + self._weigh(counts)).sorted_indices()
        matrix.data *= np.sqrt(TYPICAL_LENGTH / _row_lengths(matrix, matrix.data))
        return matrix

    def _weigh(self, counts: sp.csr_array) -> sp.csr_array:
        is_wording = self.is_wording[counts.indices]
        tf_idf = (1 + np.log(counts.data)) * self._idf[counts.indices] * is_wording
        tf_idf *= WORDING_LENGTH / _row_lengths(counts, tf_idf)
        tf_idf[~is_wording] = counts.data[~is_wording]
        return sp.csr_array((tf_idf, counts.indices, counts.indptr), counts.shape)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return numbered(self.tokens)

    @cached_property
    def _symptom_tokens(self) -> Integers:
        """[symptoms, channels]: each one's token, or -1."""
        names = (f"{channel}:{symptom}" for symptom in self.symptoms for channel in CHANNELS)
        columns = np.array([self._numbers.get(name, -1) for name in names], np.int32)
        return columns.reshape(-1, len(CHANNELS))

    @cached_property
    def _idf(self) -> Floats:
        return np.array(self.idf, np.float32)

    @cached_property
    def is_wording(self) -> Mask:
        return np.array([t.startswith(("word:", "pair:", "piece:")) for t in self.tokens], bool)


@dataclass
class TokenFeatures(Featurizer):
    """Just what the tuned network is given of a record, apart from its neighbours.

    >>> from spkgdiag.records.schema import finding, record_table
    >>> records = record_table([{"findings": [finding("cough")]}])
    >>> TokenFeatures(TokenSettings(identity=True)).fit(records).space.tokens
    ['present:cough']
    """

    settings: TokenSettings

    def fit_transform(self, records: pl.DataFrame) -> sp.csr_array:
        self.space, encoded = TokenSpace.fit(records, self.settings)
        return self.space.matrix(encoded)

    def transform(self, records: pl.DataFrame) -> sp.csr_array:
        return self.space.matrix(self.space.encode(records))


def _terms(records: pl.DataFrame, wording: bool, scales: list[Scale]) -> Terms:
    extras = extra_terms(records["extras"], scales)
    if not wording:
        return extras
    return Terms.joined([extras, count_terms(patients_words(records["text"]))])


def unit_rows(matrix: sp.csr_array) -> sp.csr_array:
    scaled = matrix.data / _row_lengths(matrix, matrix.data)
    return sp.csr_array((scaled, matrix.indices, matrix.indptr), matrix.shape)


def _row_lengths(pattern: sp.csr_array, values: Floats) -> Floats:
    """For each stored cell, the length of its row of `values`."""
    sizes = np.diff(pattern.indptr)
    squares = np.add.reduceat(values**2, pattern.indptr[:-1][sizes > 0])
    return np.repeat(np.sqrt(squares).clip(min=1e-12), sizes[sizes > 0])
