"""A saved model's scores on a labelled file: overall, and in each subgroup."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from spkgdiag.records.numbers import Notation, notations
from spkgdiag.records.spelling import PLACEHOLDERS, class_names, fold
from spkgdiag.reporting.calibration import calibration_error
from spkgdiag.reporting.metrics import score_calls, wilson_interval
from spkgdiag.reporting.patients import effective_size

BANDS = 5
MOST_SUBGROUPS = 20
"""A column with more values keeps the commonest apart, and pools the rest."""
MISSING, OTHERS = "(missing)", "(others)"

Scores = dict[str, Any]


def evaluation(assessed: pl.DataFrame, subgroups: pl.DataFrame) -> Scores:
    """`assessed` also has each record's `group`, and `subgroups` its cell in some columns."""
    groups = [
        {"column": cells.name, "value": value, **_scores(assessed.filter(is_member))}
        for cells in subgroups
        for value, is_member in _subgroups(cells)
    ]
    return _scores(assessed) | ({"groups": groups} if groups else {})


def _scores(assessed: pl.DataFrame) -> Scores:
    """A declined record counts as wrong. Calibration and sets are of the answered ones."""
    answered, ranking = assessed.filter("answered"), score_calls(assessed)
    shares = {
        "accuracy": (assessed, "right"),
        "top5": (assessed, "in_top5"),
        "coverage": (answered, "covered"),
    }
    return {
        "n": len(assessed),
        **{name: ranking[name] for name in ("accuracy", "top5", "recall_at_5", "macro_f1")},
        "ece": calibration_error(answered),
        "coverage": answered["covered"].mean(),
        "mean_set_size": answered.filter(~pl.col("unfamiliar"))["set_size"].mean(),
        "declined": ranking["declined"],
        "unfamiliar": assessed["unfamiliar"].mean(),
        "unknown_class": (~assessed["known_class"]).mean(),
        "intervals": {name: _interval(*share) for name, share in shares.items()},
    }


def _interval(assessed: pl.DataFrame, column: str) -> tuple[float, ...] | None:
    """Wilson's, counting patients rather than their visits."""
    if assessed.is_empty():
        return None
    hits = assessed[column].cast(pl.Float64).to_numpy()
    size = effective_size(hits, assessed["group"].to_numpy())
    return pl.DataFrame().select(**wilson_interval(pl.lit(hits.mean()), pl.lit(size))).row(0)


def _subgroups(cells: pl.Series) -> Iterator[tuple[str, pl.Series]]:
    keys = fold(cells).replace(PLACEHOLDERS, None)
    distinct = keys.drop_nulls().unique().to_list()
    notation = notations({"": distinct}).get("")
    if notation and len(distinct) > 2 * BANDS:
        names, order = _bands(keys, notation)
    else:
        spelt = class_names(cells, cells.is_not_null())
        names = pl.select(pl.when(keys.is_not_null()).then(spelt)).to_series()
        counts = names.drop_nulls().to_frame("name").group_by("name").len()
        commonest = counts.sort("len", "name", descending=[True, False])["name"][:MOST_SUBGROUPS]
        order = sorted(commonest, key=lambda name: (len(name) * bool(notation), name))
        names = names.replace([name for name in counts["name"] if name not in order], OTHERS)
    names = names.fill_null(MISSING)
    return ((name, names == name) for name in (*order, OTHERS, MISSING) if (names == name).any())


def _bands(keys: pl.Series, notation: Notation) -> tuple[pl.Series, list[str]]:
    """Each record's, and all in order. They hold about as many records each."""
    read = {key: notation.read(key) for key in keys.drop_nulls().unique()}
    values = keys.replace_strict(read, default=None, return_dtype=pl.Float64)
    numbers = values.drop_nulls().to_numpy()
    cuts = np.unique(np.quantile(numbers, np.arange(BANDS) / BANDS, method="higher"))
    members = (
        numbers[(numbers >= low) & (numbers < high)] for low, high in pairwise([*cuts, np.inf])
    )
    order = [" to ".join(dict.fromkeys([f"{m.min():.12g}", f"{m.max():.12g}"])) for m in members]
    bands = pl.Series(cuts).search_sorted(values, "right").cast(pl.Int64) - 1
    return pl.Series(order).gather(bands.set(values.is_null(), None)), order


def score_table(scores: Scores) -> pl.DataFrame:
    """A row for all records, then one for each subgroup."""
    rows = []
    for each in (scores, *scores.get("groups", ())):
        name = f"{each['column']}: {each['value']}" if "column" in each else "all"
        interval = "{:.3f} to {:.3f}".format(*each["intervals"]["accuracy"])
        row = {"records": name, "n": each["n"], "accuracy": each["accuracy"]}
        row["95% interval"] = interval
        shown = "top5", "recall_at_5", "macro_f1", "ece", "coverage", "mean_set_size", "declined"
        rows.append(row | {key: each[key] for key in (*shown, "unfamiliar")})
    return pl.DataFrame(rows, infer_schema_length=None)
