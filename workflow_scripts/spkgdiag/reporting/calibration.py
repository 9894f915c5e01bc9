"""How far a model's probabilities, conformal sets and reasons can be trusted."""

import polars as pl

BINS = 10


def reliability(assessed: pl.DataFrame) -> pl.DataFrame:
    """Accuracy in equally wide bins of the likeliest disease's probability."""
    place = (pl.col("confidence") * BINS).floor().clip(upper_bound=BINS - 1)
    bins = assessed.group_by("dataset", bin=place, maintain_order=True)
    return bins.agg(pl.mean("confidence"), accuracy=pl.mean("right"), records=pl.len())


def calibration_table(assessed: pl.DataFrame) -> pl.DataFrame:
    """A drop is how far the likeliest disease's probability falls when one finding is removed:
    the top reason, or on average one drawn at random."""
    gap, records = (pl.col("accuracy") - pl.col("confidence")).abs(), pl.col("records")
    errors = reliability(assessed).group_by("dataset").agg(ece=gap.dot(records) / records.sum())
    table = assessed.group_by("dataset", maintain_order=True).agg(
        coverage=pl.mean("covered"),
        mean_set_size=pl.mean("set_size"),
        drop_top_finding=(pl.col("confidence") - pl.col("top")).mean(),
        drop_random_finding=(pl.col("confidence") - pl.col("random")).mean(),
        n_test=pl.len(),
    )
    return errors.join(table, "dataset", maintain_order="right")
