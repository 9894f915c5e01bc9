"""Records that must stay on one side of any split."""

import numpy as np
import polars as pl
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from spkgdiag.records.findings import flatten
from spkgdiag.records.spelling import PLACEHOLDERS, fold, folded


def patient_keys(patients: pl.Series) -> pl.Series:
    """Null where the cell identifies nobody."""
    return fold(patients).replace([*PLACEHOLDERS, "unknown", "?"], None)


def find_groups(records: pl.DataFrame) -> pl.Series:
    """Numbers, in order of appearance, shared along any chain of one patient or one content."""
    wording = folded(pl.col("text")).str.replace_all(r"[^\p{L}\p{N}]+", "").replace("", None)
    keys = [
        patient_keys(records["patient"]),
        records.select(wording).to_series(),
        _symptom_sets(records),
    ]
    links = pl.concat(_links_to_first(key) for key in keys)
    ends = (links["record"].to_numpy(), links["first"].to_numpy())
    graph = sp.coo_array((np.ones(len(links)), ends), shape=(len(records), len(records)))
    _, components = connected_components(graph, directed=False)
    firsts = _links_to_first(pl.Series(components))["first"]
    return (firsts.rank("dense") - 1).cast(pl.UInt32).alias("group")


def _symptom_sets(records: pl.DataFrame) -> pl.Series:
    """A 64-bit digest of each record's set, which is far cheaper than sorting the names."""
    mention = pl.concat_str("symptom", "status", separator="\t").hash()
    mentions = flatten(records["findings"]).select("record", mention=mention).unique()
    sets = mentions.group_by("record").agg(pl.col("mention").bitwise_xor())
    # Having no findings makes twins only of records that have no text either.
    keys = records.select(pl.when(pl.col("text").is_null()).then(pl.lit(0, pl.UInt64))).to_series()
    return keys.scatter(sets["record"], sets["mention"])


def _links_to_first(keys: pl.Series) -> pl.DataFrame:
    known = keys.to_frame("key").with_row_index("record").drop_nulls()
    return known.select("record", first=pl.col("record").min().over("key"))
