"""The saved model's folder. docs/model.md describes the format."""

from dataclasses import dataclass
from pathlib import Path

from spkgdiag.common.arrays import load_arrays, save_arrays
from spkgdiag.common.documents import load_json, save_json
from spkgdiag.common.errors import InputError
from spkgdiag.common.frames import load_frame, save_frame
from spkgdiag.diagnosis.model import Model
from spkgdiag.embedding.settings import EmbeddingSettings
from spkgdiag.extraction.reader import Reader
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.models.classifier import Classifier

FORMAT = 1


@dataclass(frozen=True)
class _Version:
    format: int


@dataclass(frozen=True)
class _Manifest(_Version):
    about: dict[str, str | int | float]
    embedding: EmbeddingSettings
    sampling: SamplingSettings
    reader: Reader


def save_model(folder: Path, model: Model, about: dict[str, str | int | float]) -> None:
    """`about` is for people: what the model is, and how it scored."""
    model.classifier.save(folder / "classifier.json", folder / "weights.safetensors")
    save_frame(folder / "patients.parquet", model.patients)
    save_arrays(folder / "graph.npz", vectors=model.vectors, neighbours=model.neighbours)
    manifest = _Manifest(FORMAT, about, model.embedding, model.sampling, model.reader)
    save_json(folder / "model.json", manifest)  # Last: without it the folder is no model.


def load_model(folder: Path) -> Model:
    if (version := load_json(folder / "model.json", _Version).format) != FORMAT:
        raise InputError(
            f"{folder} has format {version}, and this spkgdiag reads format {FORMAT}. Upgrade it."
        )
    manifest = load_json(folder / "model.json", _Manifest)
    return Model(
        manifest.reader,
        manifest.embedding,
        manifest.sampling,
        Classifier.load(folder / "classifier.json", folder / "weights.safetensors"),
        load_frame(folder / "patients.parquet"),
        **load_arrays(folder / "graph.npz"),
    )
