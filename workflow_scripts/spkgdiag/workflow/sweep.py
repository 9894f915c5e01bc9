"""The config's `sweep`, as the methods and settings to cross-validate."""

import hashlib
import math
from dataclasses import dataclass, fields
from functools import reduce
from itertools import product
from operator import attrgetter, getitem
from typing import Any

from spkgdiag.common.errors import InputError, did_you_mean
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.methods.base import METHODS
from spkgdiag.nn.recipes import Recipe, Recipes
from spkgdiag.workflow.config import SCHEMA, Config, validated

MOST_POINTS = 1000
KEYS = [
    *(f"sampling.{setting.name}" for setting in fields(SamplingSettings)),
    *(f"recipes.{r.name}.{setting.name}" for r in fields(Recipes) for setting in fields(Recipe)),
]


@dataclass(frozen=True)
class Point:
    method: str
    values: dict[str, Any]
    config: Config


def sweep_points(config: Config) -> dict[str, Point]:
    """Every combination, for each recipe that it bears on. A point's name follows from its
    values, so that a longer sweep keeps what a shorter one measured."""
    for key in config.sweep.keys() - {*KEYS}:
        raise InputError(f"The config's 'sweep' can't vary '{key}'. {did_you_mean(key, KEYS)}")
    if (count := math.prod(map(len, config.sweep.values()))) > MOST_POINTS:
        raise InputError(f"The sweep has {count:,} combinations. Try at most {MOST_POINTS:,}.")
    points = {}
    for method in _swept_methods(config):
        own = ("sampling.", f"recipes.{getattr(METHODS[method], 'recipe', 'tuned')}.")
        keys = [key for key in config.sweep if key.startswith(own)]
        for values in product(*(config.sweep[key] for key in keys)) if keys else ():
            point = _point(config, method, dict(zip(keys, values, strict=True)))
            digest = hashlib.sha256(repr(sorted(point.values.items())).encode()).hexdigest()
            points[f"{method}_{digest[:8]}"] = point
    return points


def _swept_methods(config: Config) -> list[str]:
    named = [key.split(".")[1] for key in config.sweep if key.startswith("recipes.")]
    specs = (METHODS[key].spec for key in config.methods)
    chosen = [s.key for s in specs if s.key == "paper" or (s.uses_graph and s.cross_validated)]
    return list(dict.fromkeys([*chosen, *named]))


def _point(config: Config, method: str, values: dict[str, Any]) -> Point:
    raw = SCHEMA.dump_python(config)
    for key, value in values.items():
        *sections, name = key.split(".")
        reduce(getitem, sections, raw)[name] = value
    try:
        changed = validated(raw)
    except InputError as error:
        raise InputError(f"{error} The value comes from 'sweep'.") from None
    return Point(method, {key: attrgetter(key)(changed) for key in values}, changed)
