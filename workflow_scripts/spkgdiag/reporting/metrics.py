"""Scoring predictions against held-out labels."""

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Integers
from spkgdiag.models.predictions import Predictions

Z_95 = 1.959963984540054


def outcomes(predictions: Predictions, labels: pl.Series) -> pl.DataFrame:
    """Each seed's call on each record. The rows with no seed are the seeds' ensemble."""
    classes, truth = predictions.classes, np.array(labels.to_list())
    seeds, frames = [*predictions.seeds.tolist(), None], []
    for seed, scores in zip(seeds, [*predictions.scores, predictions.scores.mean(0)], strict=True):
        best = classes[np.argsort(-scores, axis=1, kind="stable")[:, :3]]
        calls = {
            "label": truth,
            "predicted": best[:, 0],
            "in_top3": (best == truth[:, None]).any(1),
        }
        frames.append(
            pl.DataFrame(calls).with_row_index("record").with_columns(seed=pl.lit(seed, pl.Int64))
        )
    return pl.concat(frames)


def score_seeds(calls: pl.DataFrame) -> pl.DataFrame:
    """A row for each seed of some `outcomes`. A class that training never saw counts as missed."""
    rows = []
    for (seed,), own in calls.group_by("seed", maintain_order=True):
        numbers = pl.concat([own["label"], own["predicted"]]).rank("dense").to_numpy()
        truth, predicted = np.split(numbers.astype(np.int64), 2)
        rows.append(
            {
                "seed": seed,
                **score(truth, predicted),
                "top3": own["in_top3"].mean(),
                "n_test": len(own),
            }
        )
    return pl.DataFrame(rows)


def score(truth: Integers, predicted: Integers) -> dict[str, float]:
    # Counted here because importing scikit-learn would take most of the job's time.
    classes = max(truth.max(), predicted.max()) + 1
    cases, calls, hits = (
        np.bincount(numbers, minlength=classes)
        for numbers in (truth, predicted, truth[truth == predicted])
    )
    occurs = cases + calls > 0
    f1 = 2 * hits[occurs] / (cases + calls)[occurs]
    return {
        "accuracy": float(hits.sum() / len(truth)),
        "macro_f1": float(f1.mean()),
        "weighted_f1": float(np.average(f1, weights=cases[occurs])),
    }


def wilson_interval(accuracy: pl.Expr, records: pl.Expr) -> dict[str, pl.Expr]:
    """The 95% interval of an accuracy that was measured on so many records."""
    pull = Z_95**2 / records
    centre = (accuracy + pull / 2) / (1 + pull)
    reach = (pull * (accuracy * (1 - accuracy) + pull / 4)).sqrt() / (1 + pull)
    return {"ci_low": centre - reach, "ci_high": centre + reach}
