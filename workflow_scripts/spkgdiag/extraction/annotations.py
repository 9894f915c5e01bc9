"""The extractor for records that are already annotated."""

import polars as pl


def annotated_findings(records: pl.DataFrame) -> pl.Series:
    return records["findings"].fill_null([])
