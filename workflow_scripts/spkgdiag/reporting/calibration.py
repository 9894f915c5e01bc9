"""How far a model's probabilities, conformal sets and reasons can be trusted."""

import polars as pl

BINS = 10


def reliability(assessed: pl.DataFrame) -> pl.DataFrame:
    """Accuracy in equally wide bins of the likeliest disease's probability."""
    place = (pl.col("confidence") * BINS).floor().clip(upper_bound=BINS - 1)
    bins = assessed.group_by("dataset", bin=place, maintain_order=True)
    return bins.agg(pl.mean("confidence"), accuracy=pl.mean("right"), records=pl.len())


def calibration_error(answered: pl.DataFrame) -> float | None:
    """The mean gap between stated probability and accuracy, over those bins."""
    if answered.is_empty():
        return None
    bins = reliability(answered.with_columns(dataset=0))
    return float((bins["accuracy"] - bins["confidence"]).abs().dot(bins["records"]) or 0) / len(
        answered
    )


def calibration_table(answered: pl.DataFrame) -> pl.DataFrame:
    """A drop is how far the likeliest disease's probability falls when one input is removed:
    the top reason, or on average one drawn at random."""
    table = answered.group_by("dataset", maintain_order=True).agg(
        coverage=pl.mean("covered"),
        mean_set_size=pl.col("set_size").filter(~pl.col("unfamiliar")).mean(),
        drop_top_finding=(pl.col("confidence") - pl.col("top")).mean(),
        drop_random_finding=(pl.col("confidence") - pl.col("random")).mean(),
        n_test=pl.len(),
        unfamiliar=pl.mean("unfamiliar"),
    )
    errors = [calibration_error(own) for own in answered.partition_by("dataset")]
    return table.insert_column(1, pl.Series("ece", errors, pl.Float64))
