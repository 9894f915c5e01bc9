"""The saved model's folder. docs/model.md describes the format."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from spkgdiag.common.arrays import load_arrays, save_arrays
from spkgdiag.common.documents import load_json, save_json
from spkgdiag.common.errors import InputError
from spkgdiag.common.files import writing
from spkgdiag.common.frames import load_frame, save_frame
from spkgdiag.diagnosis.card import About, model_card
from spkgdiag.diagnosis.integrity import check_digests, check_parts_agree, digests_of
from spkgdiag.diagnosis.judge import Judge
from spkgdiag.diagnosis.model import Model
from spkgdiag.diagnosis.tuning import Tuning
from spkgdiag.extraction.llm.settings import LLMSettings
from spkgdiag.extraction.reader import Reader
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.models.classifier import Classifier
from spkgdiag.models.past import Past
from spkgdiag.records.settings import Columns

FORMAT = 4
OLDEST_FORMAT = 3


@dataclass(frozen=True)
class _Version:
    format: int


@dataclass(frozen=True)
class _Manifest(_Version):
    about: About
    tuning: Tuning
    columns: Columns
    sampling: SamplingSettings
    reader: Reader
    digests: dict[str, str] = field(default_factory=dict)
    """Of the other files. Format 3 has none."""


def save_model(folder: Path, model: Model, about: About) -> None:
    """`about` is for people: what the model is, and how it scored."""
    judge = model.judge
    judge.classifier.save(folder / "classifier.json", folder / "weights.safetensors")
    save_frame(folder / "patients.parquet", judge.past.table)
    save_arrays(folder / "graph.npz", vectors=judge.past.vectors, neighbours=judge.neighbours)
    with writing(folder / "README.md") as draft:
        draft.write_text(model_card(model, about), "utf-8")
    parts = model.tuning, model.columns, judge.sampling, model.reader, digests_of(folder)
    # Last: without it the folder is no model.
    save_json(folder / "model.json", _Manifest(FORMAT, about, *parts))


def load_model(
    folder: Path, cache_dir: Path = Path("cache"), llm: LLMSettings | None = None
) -> Model:
    """`llm` is the chat model that the user's own config names. No other is ever contacted."""
    if not (folder / "model.json").exists():
        raise InputError(f"{folder} has no model.json. Name a folder like results/DATASET/model.")
    version = load_json(folder / "model.json", _Version).format
    if not OLDEST_FORMAT <= version <= FORMAT:
        remedy = "Upgrade spkgdiag" if version > FORMAT else "Run the workflow again to renew it"
        raise InputError(
            f"{folder} has format {version}, and this reads {OLDEST_FORMAT} to {FORMAT}. {remedy}."
        )
    about = load_json(folder / "model.json", _Manifest)
    if about.digests:
        check_digests(folder, about.digests)
    graph = load_arrays(folder / "graph.npz")
    past = Past(load_frame(folder / "patients.parquet"), graph["vectors"], about.reader.phrases)
    classifier = Classifier.load(folder / "classifier.json", folder / "weights.safetensors", past)
    judge, reader = Judge(classifier, about.sampling, graph["neighbours"]), about.reader
    if not about.digests:
        check_parts_agree(folder, judge, reader)
    if reader.settings.extractor == "llm":
        # The chat model's own wordings, which a later vocabulary would give another name.
        renamed = [name for name in past.symptoms if reader.lists.name_for(name) != name]
        reader = replace(reader, annotated=[*reader.annotated, *renamed])
    if llm:
        reader = replace(reader, settings=replace(reader.settings, llm=llm))
    return Model(reader, about.columns, judge, about.tuning, cache_dir, may_send=llm is not None)
