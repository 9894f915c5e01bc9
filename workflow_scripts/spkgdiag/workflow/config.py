"""The workflow's config: a closed schema, with errors that suggest the remedy."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, TypeVar, get_args, get_type_hints

import yaml
from pydantic import AfterValidator, Field, TypeAdapter, ValidationError, with_config
from pydantic_core import ErrorDetails

from spkgdiag.common.device import Device
from spkgdiag.common.errors import InputError, did_you_mean
from spkgdiag.common.plugins import load_plugins
from spkgdiag.embedding.settings import EmbeddingSettings
from spkgdiag.extraction.extractors.base import EXTRACTORS
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.methods.base import METHODS
from spkgdiag.methods.layers import LAYERS
from spkgdiag.nn.recipes import PAPER_LAYER, Recipes
from spkgdiag.records.benchmarks.base import BENCHMARKS
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.workflow.location import ROOT

T = TypeVar("T")

DATASET_NAME = r"\w[\w.-]*"
RESERVED_NAMES = {*BENCHMARKS, "benchmarks", "figures", "logs", "tables"}
RESULT_FILE = r"(?i).*\.(csv|html|tex|yaml)"


def _without_repeats(items: list[T]) -> list[T]:
    return list(dict.fromkeys(items))


def _usable_as_folder(name: str) -> str:
    if name.casefold() in RESERVED_NAMES:
        raise ValueError(f"the name '{name}' is taken by another results folder; choose another")
    if re.fullmatch(RESULT_FILE, name):
        raise ValueError(f"the name '{name}' could be a results file's; leave out its ending")
    if not re.fullmatch(DATASET_NAME, name):
        raise ValueError("a dataset's name may have only letters, digits, '_', '-' and '.'")
    return name


Distinct = Annotated[list[T], AfterValidator(_without_repeats)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


@dataclass(frozen=True)
class BenchmarkSettings:
    names: Distinct[str]
    mirror: Path
    host: str


@dataclass(frozen=True)
class AdjacencySettings:
    max_gb: Annotated[float, Field(gt=0)]


@dataclass(frozen=True)
class ShardSettings:
    extract: Annotated[int, Field(ge=1, le=1000)]
    sample: Annotated[int, Field(ge=1, le=1000)]


@dataclass(frozen=True)
class LargeDatasetSettings:
    records: Annotated[int, Field(ge=1)]
    records_by_classes: Annotated[int, Field(ge=1)]
    seeds: Annotated[int, Field(ge=1)] | None
    without: Distinct[str]


@dataclass(frozen=True)
class CrossValidationSettings:
    folds: Annotated[int, Field(ge=2)]
    repeats: Annotated[int, Field(ge=0)]


@dataclass(frozen=True)
class LabelCurveSettings:
    labels_a_class: Annotated[Distinct[Annotated[int, Field(ge=1)]], Field(min_length=1)]
    draws: Annotated[int, Field(ge=0)]


@dataclass(frozen=True)
class ReportSettings:
    patient_text: bool


@with_config(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)
@dataclass(frozen=True)
class Config:
    seeds: Annotated[Distinct[Seed], Field(min_length=1)]
    methods: Annotated[Distinct[str], Field(min_length=1)]
    plugins: Distinct[Path]
    large_datasets: LargeDatasetSettings
    device: Device
    cache_dir: Path
    shards: ShardSettings
    checkpoint_seconds: Annotated[float, Field(ge=0)]
    benchmarks: BenchmarkSettings
    datasets: dict[Annotated[str, AfterValidator(_usable_as_folder)], DatasetSettings]
    extraction: ExtractionSettings
    embedding: EmbeddingSettings
    adjacency: AdjacencySettings
    sampling: SamplingSettings
    recipes: Recipes
    cross_validation: CrossValidationSettings
    label_curve: LabelCurveSettings
    sweep: dict[str, Annotated[list[Any], Field(min_length=1)]]
    report: ReportSettings

    def seeds_for(self, records: int, classes: int, method: str | None = None) -> list[int]:
        """On so many training records and classes. A method that is left out has none."""
        large = self.large_datasets
        if records < large.records and records * classes < large.records_by_classes:
            return self.seeds
        return [] if method in large.without else self.seeds[: large.seeds]


SCHEMA = TypeAdapter(Config)


def parse_config(raw: Mapping[str, Any], chosen: Mapping[str, Any] | None = None) -> Config:
    """It loads the plugins, whose methods and benchmarks join the config's. `chosen` is the part
    of `raw` that the user set, which stands on large datasets too."""
    for key, own, lifted in (("seeds", "seeds", None), ("methods", "without", [])):
        if chosen and key in chosen and own not in (chosen.get("large_datasets") or {}):
            raw = merged(raw, {"large_datasets": {own: lifted}})
    load_plugins(_typed(raw).plugins)
    config = validated(raw)
    methods = [*config.methods, *filter(_is_compared, METHODS.added_by(config.plugins))]
    names = _without_repeats([*config.benchmarks.names, *BENCHMARKS.added_by(config.plugins)])
    benchmarks = replace(config.benchmarks, names=names)
    return replace(config, methods=_without_repeats(methods), benchmarks=benchmarks)


def validated(raw: Mapping[str, Any]) -> Config:
    config, methods = _typed(raw), list(filter(_is_compared, METHODS))
    _choose_from(methods, "methods", *config.methods)
    _choose_from(methods, "large_datasets.without", *config.large_datasets.without)
    _choose_from(BENCHMARKS, "benchmarks.names", *config.benchmarks.names)
    _choose_from(EXTRACTORS, "extraction.extractor", config.extraction.extractor)
    for name, recipe in vars(config.recipes).items():
        _choose_from([PAPER_LAYER, *LAYERS], f"recipes.{name}.layer", recipe.layer)
    for name in config.datasets.keys() & BENCHMARKS.added_by(config.plugins):
        raise InputError(f"The dataset '{name}' has the key of a benchmark. Rename one of them.")
    return config


def load_config(*layers: Path | Mapping[str, Any] | None) -> Config:
    """The defaults, then each file or dict of changes."""
    chosen: dict[str, Any] = {}
    for layer in layers:
        chosen = merged(chosen, read_yaml(layer) if isinstance(layer, Path) else layer or {})
    return parse_config(merged(_defaults(), chosen), chosen)


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """As Snakemake merges configs. It is slow to import, and a conda environment lacks it."""
    result = dict(base)
    for key, value in changes.items():
        are_sections = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        result[key] = merged(base[key], value) if are_sections else value
    return result


@cache
def _defaults() -> dict[str, Any]:
    return read_yaml(ROOT / "config/config.yaml")


def _typed(raw: Mapping[str, Any]) -> Config:
    try:
        return SCHEMA.validate_python(raw)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing, and is the better clue.
        first = min(error.errors(), key=lambda fault: fault["type"] == "missing")
        raise InputError(_explain(first)) from None


def _is_compared(method: str) -> bool:
    return bool({1, 2} & {*METHODS[method].spec.tables})


def _choose_from(choices: Collection[str], key: str, *values: str) -> None:
    for value in values:
        if value not in choices:
            raise InputError(_unknown(key, value, choices))


def _unknown(key: str, value: object, choices: Collection[str]) -> str:
    return f"The config's '{key}' can't be '{value}'. {did_you_mean(str(value), choices)}"


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(path.read_bytes()) or {})
    except (OSError, RecursionError, TypeError, ValueError, yaml.YAMLError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{path} can't be read as a config: {cause}") from error


def _explain(fault: ErrorDetails) -> str:
    path = [str(part) for part in fault["loc"] if isinstance(part, str) and part != "[key]"]
    key = ".".join(path)
    match fault["type"]:
        case "unexpected_keyword_argument":
            return f"The config has no key '{key}'. {did_you_mean(path[-1], _keys(path[:-1]))}"
        case "missing":
            return f"The config needs the key '{key}'."
        case "literal_error":
            return _unknown(key, fault["input"], re.findall(r"'([^']*)'", fault["ctx"]["expected"]))
        case "list_type" | "tuple_type":
            return f"The config's '{key}' is a list. Did you mean [{fault['input']}]?"
    return f"The config's '{key}' is wrong: {fault['msg'].removeprefix('Value error, ')}."


def _keys(path: Sequence[str]) -> list[str]:
    section: Any = Config
    for key in path:
        section = get_type_hints(section)[key] if is_dataclass(section) else get_args(section)[1]
        if isinstance(section, UnionType):  # An optional section.
            section = get_args(section)[0]
    return [field.name for field in fields(section)]
