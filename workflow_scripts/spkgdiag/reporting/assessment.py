"""A saved model's answer on each record, beside its labels."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from spkgdiag.diagnosis.scoring import Scored
from spkgdiag.methods.training_patients import TrainingPatients
from spkgdiag.records.marks import numbered
from spkgdiag.reporting.metrics import judge_calls, top_five


def assess(blocks: Iterable[Scored], known: TrainingPatients, labels: pl.DataFrame) -> pl.DataFrame:
    """A row a record. A class that training lacks is never right, nor covered."""
    numbers, frames, done = numbered(known.classes), [], 0
    for scored in blocks:
        own, chances = labels[done : done + len(scored.encoded)], scored.probabilities
        truth = np.array([numbers.get(label, -1) for label in own["label"]])
        main = top_five(chances, known.classes)
        among = main if scored.among is None else top_five(scored.among, known.diseases)
        frame = judge_calls(main, among, scored.answered, own).with_columns(
            answered=scored.answered,
            unfamiliar=scored.unfamiliar,
            known_class=truth >= 0,
            confidence=chances.max(axis=1),
            right=(chances.argmax(axis=1) == truth) & scored.answered,
            covered=scored.plausible[np.arange(len(own)), truth] & (truth >= 0),
            set_size=scored.plausible.sum(axis=1),
        )
        frames.append(_with_removals(frame, scored))
        done += len(own)
    return pl.concat(frames)


def _with_removals(frame: pl.DataFrame, scored: Scored) -> pl.DataFrame:
    if scored.removals is None:
        return frame
    removals = pl.DataFrame({"index": scored.removals.origins, "without": scored.without})
    left = removals.group_by(pl.col("index").cast(pl.UInt32))
    summary = left.agg(top=pl.min("without"), random=pl.mean("without"))
    return (
        frame.with_row_index().join(summary, "index", "left", maintain_order="left").drop("index")
    )
