"""The paper's neural rivals, which read a record as a sequence of tokens."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.common.progress import progress
from spkgdiag.features.extras import extra_terms, fit_scales
from spkgdiag.features.wording import split_words
from spkgdiag.methods.base import TEXT_OR_FINDINGS, Context, Method, MethodSpec, register_method
from spkgdiag.records.schema import NAMES
from spkgdiag.records.splits import cross_validation_folds

LONGEST, HELD_OUT_FOLDS = 256, 10
OPENING = 1
"""Starts every sequence, so that none is empty."""


@dataclass
class Rival(Method):
    spec: MethodSpec

    def fit(self, records: pl.DataFrame, targets: Integers, context: Context) -> Self:
        from spkgdiag.nn.rival_training import train_rival

        self._scales = fit_scales(records["extras"])
        known = self._sequences(records).explode().drop_nulls().unique().sort()
        self._numbers = {token: number for number, token in enumerate(known, start=OPENING + 1)}
        given, groups = (self._numbered(records), targets), records["group"].to_numpy()
        self._networks = []
        for seed in progress(context.seeds, len(context.seeds), "seeds"):
            folds = cross_validation_folds(targets, groups, HELD_OUT_FOLDS, seed)
            held = folds == folds[0]
            self._networks.append(train_rival(self.spec.key, *given, held, seed, context.device))
        return self

    def predict_log_proba(self, records: pl.DataFrame) -> Floats:
        from spkgdiag.nn.rival_training import apply_rival

        sequences = self._numbered(records)
        return np.stack([apply_rival(network, sequences) for network in self._networks])

    def _sequences(self, records: pl.DataFrame) -> pl.Series:
        """Extra inputs, then words or findings."""
        content = records["findings"].list.eval(
            pl.element().struct.field("status") + ":" + pl.element().struct.field("symptom")
        )
        if self.spec.reads == TEXT_OR_FINDINGS:
            content = split_words(records["text"]).fill_null(content)
        names, counts = extra_terms(records["extras"], self._scales)
        rows = np.split(counts.indices, counts.indptr[1:-1])
        extras = [sorted(names[term] for term in row) for row in rows]
        return pl.Series(extras, dtype=NAMES).list.concat(content)

    def _numbered(self, records: pl.DataFrame) -> list[list[int]]:
        known = (
            filter(None, map(self._numbers.get, r)) for r in self._sequences(records).to_list()
        )
        return [[OPENING, *row][:LONGEST] for row in known]


for key, title, reads in (
    ("bilstm", "BiLSTM (our implementation)", TEXT_OR_FINDINGS),
    ("cnn_attention", "CNN with attention (ours, after SDCANet)", TEXT_OR_FINDINGS),
    ("transformer", "Transformer (ours, after DxFormer)", "all findings"),
):
    spec = MethodSpec(key, title, reads=reads, tables=(2,), cross_validated=False, uses_gpu=True)
    register_method(Rival(spec))
