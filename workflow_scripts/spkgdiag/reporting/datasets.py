"""What each dataset holds: the paper's Tables 4 and 5."""

import polars as pl

from spkgdiag.records.findings import flatten, last_words, vocabulary
from spkgdiag.records.schema import count_classes
from spkgdiag.reporting.class_names import ENGLISH_NAMES


def sizes(dataset: str, records: pl.DataFrame) -> pl.DataFrame:
    """Table 4's row. `records` have their findings and all of their labels."""
    found, training = records["findings"], records["training"]
    return pl.DataFrame(
        {
            "dataset": dataset,
            "train": training.sum(),
            "test": (~training).sum(),
            "diseases": count_classes(records),
            "symptoms": len(vocabulary(found)),
            "findings_per_record": len(last_words(flatten(found))) / len(records),
        }
    )


def class_counts(dataset: str, records: pl.DataFrame) -> pl.DataFrame:
    """Table 5's rows."""
    labelled = records.drop_nulls("label")
    counts = labelled.group_by(disease="label").agg(
        train=pl.sum("training"), test=(~pl.col("training")).sum()
    )
    english = pl.col("disease").replace_strict(ENGLISH_NAMES, default=None)
    table = counts.select(
        pl.lit(dataset).alias("dataset"), "disease", english.alias("english"), "train", "test"
    )
    return table.sort("train", "disease", descending=[True, False])
