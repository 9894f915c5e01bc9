"""The saved model's answer on each test record, beside its label."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from spkgdiag.diagnosis.describe import Scored
from spkgdiag.records.marks import numbered, owners


def assess(blocks: Iterable[Scored], classes: list[str], labels: pl.Series) -> pl.DataFrame:
    """A row for each record that it answers. A class that training lacks is never covered."""
    numbers, frames, done = numbered(classes), [], 0
    truth = np.array([numbers.get(label, -1) for label in labels])
    for scored in blocks:
        own, confidence = truth[done : done + len(scored.encoded)], scored.probabilities.max(axis=1)
        columns = {
            "confidence": confidence,
            "right": scored.probabilities.argmax(axis=1) == own,
            "covered": scored.plausible[np.arange(len(own)), own] & (own >= 0),
            "set_size": scored.plausible.sum(axis=1),
        }
        removals = pl.DataFrame({"index": owners(scored.encoded.marks), "without": scored.without})
        left = removals.group_by("index").agg(top=pl.min("without"), random=pl.mean("without"))
        frame = pl.DataFrame(columns | {"index": np.arange(len(own))})
        frame = frame.join(left, "index", "left", maintain_order="left")
        frames.append(frame.filter(scored.answered).drop("index"))
        done += len(own)
    return pl.concat(frames)
