"""The paper's knowledge triples, made after extraction so that no extractor sees a label."""

import polars as pl

from spkgdiag.records.findings import flatten, last_words


def triples(records: pl.DataFrame) -> pl.DataFrame:
    """How many training records have each present symptom with each disease."""
    training = records.filter("training").drop_nulls("label")
    present = last_words(flatten(training["findings"])).filter(status="present")
    pairs = present.select(
        "symptom",
        relation=pl.lit("indicates"),
        disease=training["label"].gather(present["record"]),
    )
    counts = pairs.group_by(pairs.columns).len("count")
    return counts.sort("count", "disease", "symptom", descending=[True, False, False])
