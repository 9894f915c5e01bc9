"""Records that must stay on one side of any split: one person's visits, and copies."""

import numpy as np
import polars as pl
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from spkgdiag.records.cell_kinds import WORD
from spkgdiag.records.findings import flatten
from spkgdiag.records.identifiers import ONE_PERSON, for_polars
from spkgdiag.records.spelling import folded, patient_keys

LONG_TEXT = 10
LONG_LIST = 5
"""So many words, or findings, are seldom the same for two people. Fewer are a common complaint."""
LIST_IN_PADDED_FILE = 3
"""Enough where most such lists recur. Among real patients, most are one person's alone."""
MOST_VISITS = 50
MOST_SHARE = 0.25
"""A phone number or an address in more texts than that is the clinic's own."""


def find_groups(records: pl.DataFrame) -> pl.Series:
    """Numbers, in order of appearance, shared along any chain of one person or one record."""
    patients = patient_keys(records["patient"])
    keys = [_numbered(key) for key in (patients, records["person"], _copy_keys(records))]
    unnamed = records.select(pl.when(patients.is_null()).then("text")).to_series()
    links = pl.concat(map(_links_to_first, [*keys, _identifiers(unnamed)]))
    ends = (links["record"].to_numpy(), links["first"].to_numpy())
    graph = sp.coo_array((np.ones(len(links)), ends), shape=(len(records), len(records)))
    _, components = connected_components(graph, directed=False)
    firsts = _links_to_first(_numbered(pl.Series(components)))["first"]
    return (firsts.rank("dense") - 1).cast(pl.UInt32).alias("group")


def _copy_keys(records: pl.DataFrame) -> pl.Series:
    """Equal for records that say the same at some length, and differ in no other column."""
    wording = folded(pl.col("text")).str.replace_all(r"[^\p{L}\p{N}]+", "")
    contents = records.select(
        key=pl.struct(wording, _symptom_sets(records), "particulars").hash(),
        words=pl.col("text").str.count_matches(WORD).fill_null(0),
        findings=pl.col("findings").list.len().fill_null(0),
    )
    repeats = contents.filter(pl.col("findings") >= LIST_IN_PADDED_FILE).group_by("key").len()
    is_padded = 10 * (repeats["len"] > 1).sum() > 9 * len(repeats)
    enough = LIST_IN_PADDED_FILE if is_padded else LONG_LIST
    is_long = (pl.col("words") >= LONG_TEXT) | (pl.col("findings") >= enough)
    return contents.select(pl.when(is_long).then("key")).to_series()


def _symptom_sets(records: pl.DataFrame) -> pl.Series:
    """A 64-bit digest of each record's set, which is far cheaper than sorting the names."""
    mention = pl.concat_str("symptom", "status", separator="\t").hash()
    mentions = flatten(records["findings"]).select("record", mention=mention).unique()
    sets = mentions.group_by("record").agg(pl.col("mention").bitwise_xor())
    keys = pl.zeros(len(records), pl.UInt64, eager=True).alias("symptoms")
    return keys.scatter(sets["record"], sets["mention"])


def _identifiers(texts: pl.Series) -> pl.DataFrame:
    found = _numbered(texts.str.extract_all(for_polars(ONE_PERSON)))
    each = found.filter(pl.col("key").list.len() > 0).explode("key")
    keys = each.with_columns(folded(pl.col("key")).str.replace_all(r"\W", "")).unique()
    return keys.filter(pl.len().over("key") <= min(MOST_VISITS, MOST_SHARE * len(texts)))


def _numbered(keys: pl.Series) -> pl.DataFrame:
    return keys.to_frame("key").with_row_index("record").drop_nulls()


def _links_to_first(keys: pl.DataFrame) -> pl.DataFrame:
    return keys.select("record", first=pl.col("record").min().over("key"))
