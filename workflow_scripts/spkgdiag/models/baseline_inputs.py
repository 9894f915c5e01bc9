"""The matrices that baselines read, a row a record. Columns are of what training records have."""

from collections.abc import Collection

import numpy as np
import polars as pl
import scipy.sparse as sp

from spkgdiag.models.recipes import Reading
from spkgdiag.models.tokens import TokenSpace, count_tokens, finding_tokens
from spkgdiag.models.wording import count_terms
from spkgdiag.records.findings import incidence, vocabulary
from spkgdiag.records.schema import SOURCES, STATUSES, Source, Status


def findings_matrix(
    records: pl.DataFrame,
    _: Reading,
    sources: Collection[Source] = SOURCES,
    statuses: Collection[Status] = STATUSES,
) -> sp.csr_array:
    symptoms = vocabulary(records.filter("training")["findings"])
    channels = [incidence(records["findings"], symptoms, status, sources) for status in statuses]
    return sp.hstack(channels, "csr")


def token_matrix(records: pl.DataFrame, reading: Reading) -> sp.csr_array:
    """Just what the tuned network is given."""
    counts = count_tokens(records, reading)
    return TokenSpace.fit(counts, records).matrix(counts, len(records))


def term_matrix(records: pl.DataFrame, _: Reading) -> sp.csr_array:
    """Counts of every term of the text, or of the findings of a record without text."""
    extras = records.select(token="extras").with_row_index("record").explode("token").drop_nulls()
    listed = records.select(pl.when(pl.col("text").is_null()).then("findings")).to_series()
    others = pl.concat([extras, finding_tokens(listed, details=True)])
    once = others.with_columns(count=pl.lit(1, pl.UInt32))
    counts = pl.concat([count_terms(records["text"]), once])
    cells = counts.select("record", pl.col("token").rank("dense"), "count")
    rows, columns, values = cells.to_numpy().astype(np.int32).T
    shape = len(records), columns.max(initial=0) + 1
    matrix = sp.csr_array((values.astype(float), (rows, columns)), shape)
    return matrix[:, matrix[records["training"].to_numpy()].sum(axis=0) > 0]
