"""What training hands to evaluation."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.common.errors import InputError
from spkgdiag.common.files import reading
from spkgdiag.methods.base import Context, LeftOutError, Method, classes_of, fit_method


@dataclass(frozen=True)
class Predictions:
    scores: Floats = field(default_factory=lambda: np.zeros((0, 0, 0)))
    """[seeds, test records, classes]; the highest is the diagnosis."""
    classes: NDArray[np.str_] = field(default_factory=lambda: np.array([], str))
    seeds: Integers = field(default_factory=lambda: np.zeros(0, np.int64))
    """There are none if the method was left out."""
    note: NDArray[np.str_] = field(default_factory=lambda: np.array(""))
    """Says so when the method ran on less than it was given, or why it was left out."""
    declined: Integers = field(default_factory=lambda: np.zeros(0, np.int64))
    """The test records to which the saved model, the seeds' ensemble, gives no diagnosis."""
    among: Floats = field(default_factory=lambda: np.zeros((0, 0, 0)))
    """[seeds, test records, diseases], from a method that gives the chance of being among them."""
    diseases: NDArray[np.str_] = field(default_factory=lambda: np.array([], str))


def fit_and_predict(
    method: Method, records: pl.DataFrame, context: Context
) -> tuple[Method | None, Predictions]:
    """Fitted on the training `records`, with its predictions for the rest."""
    training, tested = records.filter("training"), records.filter(~pl.col("training"))
    try:
        fitted = fit_method(method, training, context) if context.seeds else None
    except LeftOutError as reason:
        return None, Predictions(note=np.array(str(reason)))
    if not fitted:
        return None, Predictions()
    classes, logs = np.array(classes_of(training["label"])), fitted.predict_log_proba(tested)
    if np.shape(logs)[-2:] != (len(tested), len(classes)) or np.isnan(logs).any():
        raise InputError(
            f"The method '{method.spec.key}' must give a number for each of {len(tested)} records "
            f"and {len(classes)} classes, and no NaN. It gave the shape {np.shape(logs)}."
        )
    scores = np.exp(logs, dtype=np.float32)
    if scores.ndim == 2:
        scores = np.broadcast_to(scores, (len(context.seeds), *scores.shape))
    seeds = np.array(context.seeds[: len(scores)])
    predicted = Predictions(scores, classes, seeds, np.array(fitted.note))
    if several := fitted.predict_among(tested):
        predicted = replace(predicted, diseases=np.array(several[0]), among=several[1])
    return fitted, predicted


def why_left_out(predictions: Path) -> str:
    """Empty if the method ran."""
    with reading(predictions), np.load(predictions) as arrays:
        return "" if len(arrays["seeds"]) else str(arrays["note"])


def saved_as(seeds: int) -> str:
    return "one seed" if seeds == 1 else f"the {seeds}-seed ensemble"
