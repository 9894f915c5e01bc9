"""One page that holds everything, and needs no network."""

import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import polars as pl
import yaml

from spkgdiag.records.provenance import Provenance
from spkgdiag.reporting.audit import audit_warnings
from spkgdiag.reporting.conclusions import conclusions
from spkgdiag.reporting.pages import render

LIBRARIES = (
    "spkgdiag", "snakemake", "torch", "torch-geometric", "sentence-transformers", "scikit-learn",
    "lightgbm", "numpy", "scipy", "polars",
)  # fmt: skip


@dataclass(frozen=True)
class DatasetPage:
    title: str
    provenance: Provenance
    audit: dict[str, Any]
    figures: Sequence[Path]
    """The confusion matrix and the t-SNE plot."""


def render_report(
    tables: Mapping[str, pl.DataFrame],
    figures: Mapping[str, Path],
    datasets: Sequence[DatasetPage],
    key: str,
    settings: Mapping[str, Any],
    patient_text: bool,
) -> str:
    recall = tables["class_recall"].filter(key=key).select("dataset", "recall", disease="label")
    classes = tables["table5"].join(
        recall, on=["dataset", "disease"], how="left", maintain_order="left"
    )
    return render(
        "report.html",
        conclusions=conclusions(tables, key),
        warnings=[
            f"{dataset.title}: {warning}"
            for dataset in datasets
            for warning in audit_warnings(dataset.audit, quoting=patient_text)
        ],
        tables=tables,
        classes=classes,
        figures=figures,
        datasets=datasets,
        method=tables["statistics"].filter(key=key)["method"][0],
        patient_text=patient_text,
        settings=yaml.safe_dump(dict(settings), sort_keys=False, allow_unicode=True),
        versions={"Python": platform.python_version()}
        | {name: _version(name) for name in LIBRARIES},
    )


def _version(library: str) -> str:
    try:
        return version(library)
    except PackageNotFoundError:  # A job's conda environment has only what jobs import.
        return "not installed"
