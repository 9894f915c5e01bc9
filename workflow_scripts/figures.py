"""Draw the figures."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.common.frames import load_frame
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.reporting import figures
from spkgdiag.reporting.calibration import calibration_table, reliability
from spkgdiag.reporting.figures import save_figure
from spkgdiag.reporting.tables import load_frames, load_table, published, save_table
from spkgdiag.workflow.job import run


def accuracy(statistics: Path, figure: Path) -> None:
    save_figure(figure, figures.accuracy_figure(load_table(statistics), published("SPKGDiag")))


def hops(metrics: list[Path], figure: Path) -> None:
    save_figure(figure, figures.hops_figure(load_frames(metrics).drop_nulls("seed")))


def inquiry(table: Path, figure: Path) -> None:
    save_figure(figure, figures.inquiry_figure(load_table(table)))


def sweep(points: list[tuple[dict[str, Any], list[Path]]], table: Path, figure: Path) -> None:
    from spkgdiag.reporting import comparisons  # Scipy's statistics are slow to import.

    scores = comparisons.sweep([(values, load_frames(files)) for values, files in points])
    save_table(table, scores)
    save_figure(figure, figures.sweep_figure(scores))


def label_curve(
    called: list[Path], test_labels: list[Path], table: Path, figure: Path, titles: list[str]
) -> None:
    from spkgdiag.reporting import label_curve  # Scipy's statistics are slow to import.

    parts = []
    for title, labels in zip(titles, test_labels, strict=True):
        own = load_frames(path for path in called if path.is_relative_to(labels.parent))
        parts += [label_curve.label_curve(title, own, load_frame(labels))] if len(own) else []
    if not parts:
        raise InputError(
            "No dataset has enough labels for label_curve.labels_a_class. Lower that, or set "
            "label_curve.draws to 0."
        )
    save_table(table, pl.concat(parts))
    save_figure(figure, label_curve.label_curve_figure(pl.concat(parts)))


def calibration(checks: list[Path], table: Path, figure: Path) -> None:
    assessed = load_frames(checks)
    save_table(table, calibration_table(assessed))
    save_figure(figure, figures.reliability_figure(reliability(assessed)))


def of_dataset(
    calls: Path,
    classifier: Path,
    findings: Path,
    test_labels: Path,
    confusion: Path,
    tsne: Path,
    sampling: SamplingSettings,
) -> None:
    from spkgdiag.diagnosis.storage import load_classifier  # The other figures run no network.

    save_figure(confusion, figures.confusion_figure(load_frame(calls).drop_nulls("seed")))
    trained, labels = load_classifier(classifier, sampling, 1), load_frame(test_labels)["label"]
    drawn = np.random.default_rng(0).permutation(len(labels))[: figures.MOST_POINTS]
    tested = trained.tokens.encode(load_frame(findings).filter(~pl.col("training"))[drawn])
    save_figure(
        tsne, figures.tsne_figure(trained.run_networks(tested).vectors, labels.gather(drawn))
    )


if __name__ == "__main__":
    run(accuracy, hops, inquiry, sweep, label_curve, calibration, of_dataset)
