"""Accuracy by the number of labels: the table and its plot."""

import math

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from spkgdiag.reporting.comparisons import paired_difference
from spkgdiag.reporting.figures import OTHERS, OURS, PUBLISHED
from spkgdiag.reporting.patients import by_patient

TITLES = {
    "tuned": "SPKGDiag (tuned)",
    "without_graph": "SPKGDiag (tuned) without the graph",
    "baseline": "Best supervised baseline",
    "label_spreading": "LabelSpreading",
}
COLOURS = dict(zip(TITLES, (OURS, "#7fb7e0", PUBLISHED, OTHERS), strict=True))


def label_curve(dataset: str, called: pl.DataFrame, truth: pl.DataFrame) -> pl.DataFrame:
    """`called` has each draw's diagnoses of the test records. At each point, the baseline is the
    one that did best there, which favours the baselines."""
    rows, labels, groups = [], truth["label"].to_numpy(), truth["group"].to_numpy()
    points = called.sort("chosen", "labels", "draw").partition_by("chosen", "labels")
    for point in points:
        hits = {
            str(key): np.array(own["calls"].to_list(), object) == labels
            for (key,), own in point.group_by("key", maintain_order=True)
        }
        best = max((key for key in hits if key not in TITLES), key=lambda key: hits[key].mean())
        about = point.select("labels", "chosen", "labels_a_class").row(0, named=True)
        for key, title in TITLES.items():
            own = hits.get(key, hits[best])
            mean, leads = paired_difference(own.mean(axis=1)), 1.0 * hits["tuned"] - own
            lead = paired_difference(leads.mean(axis=1))
            patients = paired_difference(by_patient(leads.mean(axis=0), groups))
            scores = {
                "accuracy": own.mean(),
                "ci_low": max(own.mean() - mean["margin"], 0.0),
                "ci_high": min(own.mean() + mean["margin"], 1.0),
                "tuned_lead": lead["difference"],
                "margin": lead["margin"],
                "margin_with_patients": math.hypot(lead["margin"], patients["margin"]),
            }
            more = {"draws": len(own), "key": best if key == "baseline" else key}
            rows.append({"dataset": dataset, "method": title} | about | scores | more)
    first = "dataset", "method", "labels", "chosen", "accuracy"
    return pl.DataFrame(rows).select(*first, pl.exclude(first))


def label_curve_figure(table: pl.DataFrame) -> Figure:
    panels = table.partition_by("dataset")
    figure = Figure((1 + 2.5 * max(2, len(panels)), 3.6), layout="constrained")
    row = figure.subplots(1, len(panels), squeeze=False)[0]
    for axes, own in zip(row, panels, strict=True):
        for key, title in reversed(TITLES.items()):  # Ours is drawn on top.
            for chosen, style in ((False, "--"), (True, "-")):
                line = own.filter(method=title, chosen=chosen)
                sizes, name = line["labels_a_class"].to_list(), title if chosen else None
                axes.plot(sizes, line["accuracy"], f"o{style}", c=COLOURS[key], ms=3, label=name)
                band = sizes, line["ci_low"], line["ci_high"]
                axes.fill_between(*band, color=COLOURS[key], alpha=0.1, linewidth=0)
        axes.set(title=own["dataset"][0], xscale="log", xlabel="Labels a class")
        axes.set_xticks(sizes, map(str, sizes))
        axes.minorticks_off()
    row[0].set_ylabel("Test accuracy")
    legend = {"title": "Solid: chosen labels. Dashed: random ones.", "frameon": False, "ncols": 2}
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside lower center", **legend)
    return figure
