"""The figures, as SVG. Their text stays text, so the viewer's fonts render any script."""

import warnings
from collections import Counter
from collections.abc import Mapping
from io import BytesIO
from itertools import cycle, product
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import polars as pl
from matplotlib.figure import Figure

from spkgdiag.common.arrays import Floats
from spkgdiag.common.files import writing
from spkgdiag.common.terminal import printable
from spkgdiag.reporting.class_names import ENGLISH_NAMES

OURS, OTHERS, PUBLISHED, FAINT = "#1f6fb2", "#8a939b", "#c0392b", "#d5dade"
MOST_POINTS = 2000
MOST_NAMED_CLASSES, NAMED_OF_MANY = 30, 20
REST = "(all other classes)"
LONGEST_LABEL = 48

mpl.rcParams.update(
    {
        "svg.fonttype": "none",
        "svg.hashsalt": "spkgdiag",
        "text.parse_math": False,
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
)


def save_figure(path: Path, figure: Figure) -> None:
    with writing(path) as draft:
        draft.write_bytes(as_svg(figure))


def as_svg(figure: Figure) -> bytes:
    with BytesIO() as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # From our font, not the viewer's.
        figure.savefig(file, format="svg", bbox_inches="tight", metadata={"Date": None})
        return file.getvalue()


def accuracy_figure(statistics: pl.DataFrame, published: dict[str, float]) -> Figure:
    """Each method's test accuracy and 95% interval, a panel a dataset."""
    titles = dict(statistics.select("key", "method").rows())
    methods = list(titles)
    panels = statistics.partition_by("dataset")
    figure = Figure(
        (2.7 + 1.7 * max(2, len(panels)), 1 + 0.27 * len(methods)), layout="constrained"
    )
    for axes, rows in zip(
        figure.subplots(1, len(panels), sharey=True, squeeze=False)[0], panels, strict=True
    ):
        for row in rows.iter_rows(named=True):
            place = methods.index(row["key"])
            colour = OTHERS if row["role"] == "baseline" else OURS
            axes.plot([row["ci_low"], row["ci_high"]], [place, place], color=colour)
            axes.plot(row["accuracy"], place, "o", color=colour, markersize=5)
        if (mark := published.get(rows["dataset"][0])) is not None:
            axes.axvline(mark, color=PUBLISHED, linestyle="--", linewidth=1)
        axes.set(title=rows["dataset"][0], ylim=(len(methods) - 0.5, -0.5))
        axes.set_yticks(range(len(methods)), list(titles.values()))
    is_marked = published.keys() & {*statistics["dataset"]}
    dashed = "; dashed: SPKGDiag as published" if is_marked else ""
    figure.supxlabel(f"Test accuracy with its 95% interval{dashed}", fontsize=9)
    return figure


def hops_figure(metrics: pl.DataFrame) -> Figure:
    """Each dataset's `metrics` are of 1, 2 and 3 hops, in that order."""
    figure = Figure((5, 3))
    axes = figure.subplots()
    means = metrics.group_by("dataset", "key", maintain_order=True).agg(pl.mean("accuracy"))
    for own in means.partition_by("dataset"):
        axes.plot([1, 2, 3], own["accuracy"].to_list(), "o-", label=own["dataset"][0])
    low, high = axes.get_ylim()  # Widened, so that noise doesn't look like a trend.
    axes.set(
        xlabel="Hops", ylabel="Test accuracy", xticks=[1, 2, 3], ylim=(low - 0.05, high + 0.05)
    )
    axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def sweep_figure(table: pl.DataFrame) -> Figure:
    """Each setting's held-out accuracy and 95% interval, a panel a dataset and method."""
    panels = table.partition_by("dataset", "method")
    heights = [3 + len(own) for own in panels]
    figure = Figure((7, 0.4 + 0.22 * sum(heights)), layout="constrained")
    column = figure.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
    for axes, own in zip(column, panels, strict=True):
        places = np.arange(len(own))
        axes.errorbar(own["accuracy"], places, xerr=own["margin"], fmt="o", color=OURS)
        axes.set(title=f"{own['dataset'][0]}: {own['method'][0]}", ylim=(len(own) - 0.5, -0.5))
        axes.set_yticks(places, own["setting"].to_list())
    figure.supxlabel("Accuracy on held-out training records, with its 95% interval", fontsize=9)
    return figure


def subgroups_figure(scores: Mapping[str, Any]) -> Figure:
    groups = scores["groups"]
    figure = Figure((6, 0.8 + 0.25 * len(groups)), layout="constrained")
    axes = figure.subplots()
    axes.axvline(scores["accuracy"], color=OTHERS, linestyle="--", linewidth=1)
    for place, group in enumerate(groups):
        axes.plot(group["intervals"]["accuracy"], [place, place], color=OURS)
        axes.plot(group["accuracy"], place, "o", color=OURS, markersize=5)
    axes.set(xlabel="Accuracy with its 95% interval", ylim=(len(groups) - 0.5, -0.5))
    axes.set_yticks(range(len(groups)), [_label(f"{g['column']}: {g['value']}") for g in groups])
    return figure


def reliability_figure(bins: pl.DataFrame) -> Figure:
    """A point's area follows its share of the test records."""
    panels = bins.partition_by("dataset")
    figure = Figure((0.6 + 2.2 * max(1, len(panels)), 2.7), layout="constrained")
    row = figure.subplots(1, max(1, len(panels)), sharey=True, squeeze=False)[0]
    for axes, own in zip(row, panels, strict=False):
        axes.plot([0, 1], [0, 1], color=OTHERS, linewidth=1)
        areas = 4 + 300 * own["records"] / own["records"].sum()
        axes.scatter(own["confidence"], own["accuracy"], areas, OURS, clip_on=False, zorder=3)
        axes.set(
            title=own["dataset"][0], xlim=(0, 1.05), ylim=(0, 1.05), xlabel="Stated probability"
        )
    row[0].set_ylabel("Share right")
    return figure


def inquiry_figure(table: pl.DataFrame) -> Figure:
    figure = Figure((7.5, 3), layout="constrained")
    by_limit, by_mean = figure.subplots(1, 2, sharey=True)
    for own in table.partition_by("dataset"):
        *asked, whole = own["accuracy"]
        limits = own["max_questions"][:-1].cast(int).to_list()
        for axes, questions in ((by_limit, limits), (by_mean, own["mean_questions"][:-1])):
            (line,) = axes.plot(questions, asked, "o-", label=own["dataset"][0])
            axes.axhline(whole, color=line.get_color(), linestyle=":", linewidth=1)
            axes.set(xticks=limits)
    by_limit.set(xlabel="Questions allowed", ylabel="Test accuracy")
    by_mean.set(xlabel="Questions asked, on average")
    by_mean.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def confusion_figure(outcomes: pl.DataFrame) -> Figure:
    """Each row sums to 1, over all seeds."""
    outcomes = outcomes.select(_pooled(outcomes["label"], outcomes["predicted"]))
    classes = sorted({*outcomes["label"], *outcomes["predicted"]}, key=lambda c: (c == REST, c))
    counts = np.zeros((len(classes), len(classes)))
    cells = (
        outcomes[side].cast(pl.Enum(classes)).to_physical().to_numpy()
        for side in ("label", "predicted")
    )
    np.add.at(counts, tuple(cells), 1)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    side = min(2 + 0.3 * len(classes), 6.5)
    figure = Figure((side, side))
    axes = figure.subplots()
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="none")
    axes.set(xlabel="Predicted", ylabel="True")
    axes.set_xticks(range(len(classes)), [str(number + 1) for number in range(len(classes))])
    axes.set_yticks(range(len(classes)), [f"{_label(c)}  {n + 1}" for n, c in enumerate(classes)])
    if len(classes) > 12:
        figure.colorbar(image, shrink=0.6)
        return figure
    for (row, column), share in np.ndenumerate(shares):
        colour = "white" if share > 0.5 else "black"
        axes.text(column, row, f"{share:.2f}", ha="center", va="center", color=colour, fontsize=7)
    return figure


def tsne_figure(vectors: Floats, labels: pl.Series) -> Figure:
    from sklearn.manifold import TSNE  # Slow to import, and no other figure needs it.

    points = np.zeros((len(vectors), 2))
    if len(vectors) > 3 and np.ptp(vectors, axis=0).any() and vectors.shape[1] > 1:
        tsne = TSNE(perplexity=min(30, (len(vectors) - 1) / 3), random_state=0)
        points = tsne.fit_transform(vectors)
    figure, (labels,) = Figure((4.5, 4)), _pooled(labels)
    axes, classes = figure.subplots(), labels.unique().sort()
    styles = cycle(product("os^DvP*X<", [f"C{number}" for number in range(10)]))
    marks = [
        axes.plot(
            *points[(labels == name).to_numpy()].T,
            marker,
            color=FAINT if name == REST else colour,
            markersize=3,
        )[0]
        for name, (marker, colour) in zip(classes, styles, strict=False)
    ]
    axes.set_axis_off()
    names = [_label(name) for name in classes]
    axes.legend(marks, names, frameon=False, loc="center left", bbox_to_anchor=(1, 0.5), fontsize=8)
    return figure


def _pooled(truth: pl.Series, *calls: pl.Series) -> list[pl.Series]:
    """Of many classes, all but the commonest become one."""
    if pl.concat([truth, *calls]).n_unique() <= MOST_NAMED_CLASSES:
        return [truth, *calls]
    named = [name for name, _ in Counter(truth.sort()).most_common(NAMED_OF_MANY)]
    return [each.replace_strict(named, named, default=REST) for each in (truth, *calls)]


def _label(name: str) -> str:
    label = printable(f"{name} {ENGLISH_NAMES.get(name, '')}").strip()
    return label if len(label) <= LONGEST_LABEL else f"{label[: LONGEST_LABEL - 1]}…"
