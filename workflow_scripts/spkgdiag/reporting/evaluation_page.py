"""The page of `spkgdiag evaluate`."""

from collections.abc import Iterator, Sequence

import polars as pl

from spkgdiag.reporting import figures
from spkgdiag.reporting.calibration import reliability
from spkgdiag.reporting.evaluation import Scores, score_table
from spkgdiag.reporting.pages import render


def evaluation_page(
    title: str, scores: Scores, assessed: pl.DataFrame, aim: float, notes: Sequence[str]
) -> str:
    """`aim` is the coverage that the model's sets were made for."""
    answered = assessed.filter("answered")
    plots = {
        "reliability": figures.reliability_figure(
            reliability(answered.with_columns(dataset=pl.lit("")))
        ),
        "confusion": figures.confusion_figure(answered) if len(answered) else None,
        "subgroups": figures.subgroups_figure(scores) if "groups" in scores else None,
    }
    classes = assessed.group_by(disease="label").agg(
        records=pl.len(),
        recall=pl.mean("right"),
        top5=pl.mean("in_top5"),
        unfamiliar=pl.mean("unfamiliar"),
        in_training=pl.first("known_class").replace_strict({True: "yes", False: "no"}),
    )
    return render(
        "evaluation.html",
        title=title,
        sentences=list(summary(scores, aim)),
        scores=score_table(scores),
        classes=classes.sort("records", "disease", descending=[True, False]),
        figures={name: figures.as_svg(plot) for name, plot in plots.items() if plot},
        notes=notes,
        method="",
    )


def summary(scores: Scores, aim: float) -> Iterator[str]:
    low, high = scores["intervals"]["accuracy"]
    yield (
        f"The main diagnosis is first for {scores['accuracy']:.1%} of {scores['n']:,} records "
        f"(95% interval {low:.1%} to {high:.1%}), and in the top five for {scores['top5']:.1%}."
    )
    if interval := scores["intervals"]["coverage"]:
        short = " That is below the aim by more than the noise." * (interval[1] < aim)
        covered = f"{scores['coverage']:.1%} get a {aim:.0%} set that holds it"
        yield f"Of the records answered, {covered}.{short}"
    yield (
        f"The model declines {scores['declined']:.1%} of the records, which count as wrong, and "
        f"finds {scores['unfamiliar']:.1%} unfamiliar."
    )
    if unknown := scores["unknown_class"]:
        yield f"{unknown:.1%} have a main diagnosis that training lacks, and count as wrong."
