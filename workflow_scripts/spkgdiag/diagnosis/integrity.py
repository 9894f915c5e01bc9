"""Checks that a model's files are whole, and are all of one model."""

from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

import numpy as np

from spkgdiag.common.arrays import Floats
from spkgdiag.common.digests import content_digest
from spkgdiag.common.errors import InputError
from spkgdiag.common.files import reading
from spkgdiag.diagnosis.storage import PARTS
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.methods.classifier import Classifier
from spkgdiag.nn.recipes import Recipe

_DRAWN = ("projection", "hidden", "output", "token_vectors")


def digests_of(folder: Path) -> dict[str, str]:
    digests = {}
    for name in PARTS:
        with reading(folder / name):
            digests[name] = content_digest(folder / name)
    return digests


def check_digests(folder: Path, saved: Mapping[str, str]) -> None:
    changed = [name for name, digest in digests_of(folder).items() if digest != saved.get(name)]
    if changed:
        _refuse(folder, ["model.json"] if len(changed) == len(PARTS) else changed)


def check_parts_agree(folder: Path, classifier: Classifier, preprocessor: Preprocessor) -> None:
    """What can be told without digests: sizes that differ, and weights that are blank."""
    index, tokens, table = classifier.features.index, classifier.tokens, classifier.patients.table
    if (len(index.neighbours), len(index.vectors)) != index.symptoms.shape:
        _refuse(folder, ["graph.npz", "patients.parquet"])
    if not set(table["label"].unique()) <= set(preprocessor.diseases):
        _refuse(folder, ["model.json", "patients.parquet"])
    present = {t.removeprefix("present:") for t in tokens.tokens if t.startswith("present:")}
    if not present <= {*tokens.symptoms} or {*table["label"].unique()} != {*classifier.classes}:
        _refuse(folder, ["classifier.json", "patients.parquet"])
    for stack in classifier.ensemble.stacks:
        sizes = (
            stack["output"].shape[2] if "output" in stack else 0,
            len(stack.get("token_votes", ())),
        )
        if sizes != (len(classifier.classes), len(tokens.tokens)):
            _refuse(folder, ["weights.safetensors", "classifier.json"])
        if _is_blanked(stack, classifier.recipe):
            _refuse(folder, ["weights.safetensors"])


def _is_blanked(stack: Mapping[str, Floats], recipe: Recipe) -> bool:
    """Most weights start at random. A token's votes stay zero only if it was always hidden."""
    drawn = [stack[name] for name in _DRAWN if name in stack]
    if "token_votes" in stack:
        unmoved = 1 - stack["token_votes"].any(axis=(1, 2)).mean()
        if unmoved > recipe.input_dropout**recipe.epochs + 0.25:
            return True
    return any(np.count_nonzero(weights == 0) > 3 for weights in drawn)


def _refuse(folder: Path, names: list[str]) -> NoReturn:
    raise InputError(
        f"{' or '.join(str(folder / name) for name in names)} is damaged, or is another model's. "
        "Copy the whole folder again, or delete it and train again."
    )
