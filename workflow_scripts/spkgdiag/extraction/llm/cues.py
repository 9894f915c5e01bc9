"""A chat model is not asked for cues, since a new prompt would make users pay again."""

import polars as pl

from spkgdiag.extraction.offline.extractor import OfflineExtractor
from spkgdiag.records.findings import flatten, regroup


def with_cues(found: pl.Series, texts: pl.Series, offline: OfflineExtractor) -> pl.Series:
    """Each is the offline extractor's where that agrees, and otherwise the quote."""
    stated = flatten(found).drop("cue")
    doubted = stated.filter(pl.col("status") != "present")["record"].unique()
    if doubted.is_empty():
        return found
    ours = flatten(offline.extract(texts.gather(doubted)))
    ours = ours.select("symptom", "status", "cue", record=doubted.gather(ours["record"]))
    stated = stated.join(ours, ["record", "symptom", "status"], "left", maintain_order="left")
    cue = pl.when(pl.col("status") != "present").then(pl.coalesce("cue", "quote"))
    return regroup(stated.with_columns(cue=cue), len(found))
