"""Classes that are named after a complaint which no word list has."""

import polars as pl

from spkgdiag.common.privacy import MIN_PATIENTS
from spkgdiag.records.spelling import fold, folded

_MOST_OF_OWN_CLASS = 0.2
_LONGEST_COMPLAINT = 200


def named_complaints(training: pl.DataFrame) -> list[str]:
    """The labels that are a whole text, or an item of one, and mostly in other classes' records.
    Such a name gives nothing away."""
    short = training.filter(pl.col("text").str.len_chars() <= _LONGEST_COMPLAINT)
    if short.is_empty():
        return []
    labels = training["label"].drop_nulls().unique()
    names = pl.DataFrame({"name": labels, "item": fold(labels)})
    items = folded(pl.col("text")).str.extract_all(r"[^,;.，；。、\s][^,;.，；。、]*")
    uses = short.select("label", item=items).explode("item").join(names, "item")
    is_own = pl.col("label") == pl.col("name")
    counts = uses.group_by("name").agg(others=(~is_own).sum(), own=is_own.mean())
    kept = counts.filter(pl.col("others") >= MIN_PATIENTS, pl.col("own") <= _MOST_OF_OWN_CLASS)
    return sorted(kept["name"])
