"""The saved model's folder. docs/model.md describes the format."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from spkgdiag.common.documents import load_json, save_json
from spkgdiag.common.errors import InputError
from spkgdiag.common.files import writing
from spkgdiag.diagnosis.calibration import Calibration
from spkgdiag.diagnosis.card import About, model_card
from spkgdiag.diagnosis.integrity import check_digests, check_parts_agree, digests_of
from spkgdiag.diagnosis.model import Model
from spkgdiag.diagnosis.storage import PARTS, load_classifier, save_classifier
from spkgdiag.experiments.predictions import saved_as
from spkgdiag.extraction.llm.settings import LLMSettings
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.inquiry.interviews import Policy
from spkgdiag.records.settings import Columns

FORMAT = 5
OLDEST_FORMAT = 3


@dataclass(frozen=True)
class _Version:
    format: int


@dataclass(frozen=True)
class _Tuning:
    calibration: Calibration
    wordless: Calibration | None
    policy: Policy


@dataclass(frozen=True)
class _Description(_Version):
    about: About


@dataclass(frozen=True)
class _Manifest(_Description):
    tuning: _Tuning
    columns: Columns
    sampling: SamplingSettings
    reader: Preprocessor
    digests: dict[str, str] = field(default_factory=dict)
    """Of the other files. Format 3 has none."""


def save_model(folder: Path, model: Model, about: About) -> None:
    """`about` is for people: what the model is, and how it scored."""
    held = {path.name for path in folder.glob("[!.]*")}
    if folder.is_file() or ("README.md" in held and not held >= set(PARTS)):
        raise InputError(f"{folder} holds something other than a model. Name a new folder.")
    tuning, classifier = _Tuning(model.calibration, model.wordless, model.policy), model.classifier
    about = about | {"saved": saved_as(len(classifier.seeds))}
    save_classifier(folder, classifier)
    with writing(folder / "README.md") as draft:
        draft.write_text(model_card(model, about), "utf-8")
    parts = tuning, model.columns, classifier.features.index.sampling, model.preprocessor
    # Last: without it the folder is no model.
    save_json(folder / "model.json", _Manifest(FORMAT, about, *parts, digests_of(folder)))


def load_about(folder: Path) -> About:
    return load_json(folder / "model.json", _Description).about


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
    classifier, preprocessor = load_classifier(folder, about.sampling), about.reader
    if not about.digests:
        check_parts_agree(folder, classifier, preprocessor)
    if preprocessor.settings.in_use().llm:
        # The chat model's own wordings, which a later vocabulary would give another name.
        names, name_for = classifier.tokens.symptoms, preprocessor.lists.name_for
        renamed = [name for name in names if name_for(name) != name]
        preprocessor = replace(preprocessor, annotated=[*preprocessor.annotated, *renamed])
    if llm:
        preprocessor = replace(preprocessor, settings=replace(preprocessor.settings, llm=llm))
    tuning = about.tuning.calibration, about.tuning.wordless, about.tuning.policy
    return Model(preprocessor, about.columns, classifier, *tuning, cache_dir, llm is not None)
