"""One page that holds everything, and needs no network."""

import base64
import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import polars as pl
import yaml
from jinja2 import Environment, StrictUndefined

from spkgdiag.common.terminal import printable_lines
from spkgdiag.records.provenance import Provenance
from spkgdiag.reporting.audit import audit_warnings
from spkgdiag.reporting.conclusions import conclusions

TEMPLATE = Path(__file__).with_name("report.html")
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
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, finalize=_shown
    )
    environment.filters |= {"cell": _cell, "embedded": _embedded}
    recall = tables["class_recall"].filter(key=key).select("dataset", "recall", disease="label")
    classes = tables["table5"].join(
        recall, on=["dataset", "disease"], how="left", maintain_order="left"
    )
    return environment.from_string(TEMPLATE.read_text("utf-8")).render(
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


def _shown(value: object) -> object:
    return printable_lines(value) if type(value) is str else value


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:z.3f}"
    return "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def _embedded(svg: Path) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.read_bytes()).decode()}"


def _version(library: str) -> str:
    try:
        return version(library)
    except PackageNotFoundError:  # A job's conda environment has only what jobs import.
        return "not installed"
