"""The whole pipeline as a scikit-learn classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import polars as pl
from joblib import effective_n_jobs
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.common.device import resolve_device
from spkgdiag.common.errors import InputError
from spkgdiag.common.garbage import rare_sweeps
from spkgdiag.diagnosis.answers import Prediction
from spkgdiag.diagnosis.folder import save_model
from spkgdiag.diagnosis.model import Model
from spkgdiag.diagnosis.pipeline import Pipeline
from spkgdiag.embedding.encoders import make_encoder
from spkgdiag.embedding.phrases import embed_phrases
from spkgdiag.graph.source import GraphSource
from spkgdiag.methods.base import METHODS, Context, Method, classes_of
from spkgdiag.records.in_memory import labels_of, new_records, training_records
from spkgdiag.records.schema import count_classes
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.workflow.config import Config, load_config
from spkgdiag.workflow.labelling import records_to_label

if TYPE_CHECKING:
    from spkgdiag.nn.pyg_data import SubgraphDataset


class Diagnoser(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns to diagnose by the workflow's own stages, in this process and with no test set.

    `X` is a list of texts, a list of symptom lists, or a pandas or polars frame, whose columns are
    recognised as a file's are. `y` has a diagnosis for each, or a list with the main one first,
    or None where it is unknown. Our recipes learn from those records too.

    Parameters
    ----------
    method : a key of the config's `methods`, or a `Method` of your own.
    seeds : each trains a model, and their probabilities are averaged. None takes the config's.
    k, hops : the neighbours of a patient, and the steps that their subgraph grows by.
    recipe : changes to the method's recipe, such as `{"epochs": 20}`.
    text, symptoms, extras, patient, date : a frame's columns, as for `spkgdiag train`.
    aliases : other names of each class, which are cut from the text with the verdict.
    lexicon : your own symptom names.
    config : a config file, or a dict like one, for the extractor, encoder, cache and plugins.
    n_jobs : how many seeds train at once; -1 for every core. It changes no result.

    Attributes
    ----------
    classes_ : the labels, sorted.
    model_ : the `Model`, as `spkgdiag.load` would give it. Only our recipes have one.

    Examples
    --------
    >>> diagnoser = Diagnoser(seeds=[0]).fit(texts, labels)
    >>> diagnoser.predict(["I keep coughing and I have a fever", ["nausea", "vomiting"]]).tolist()
    ['Flu', 'Gastritis']
    >>> diagnoser.explain(["A headache, and no fever"])[0].reasons_for[0].symptom
    'headache'
    """

    def __init__(
        self,
        method: str | Method = "tuned",
        *,
        seeds: Sequence[int] | None = None,
        k: int | None = None,
        hops: int | None = None,
        recipe: Mapping[str, Any] | None = None,
        text: str | None = None,
        symptoms: str | Sequence[str] = (),
        extras: str | Sequence[str] = (),
        patient: str | None = None,
        date: str | None = None,
        aliases: Mapping[str, Sequence[str]] | None = None,
        lexicon: Sequence[str] = (),
        config: str | Path | Mapping[str, Any] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.method, self.seeds, self.k, self.hops, self.recipe = method, seeds, k, hops, recipe
        self.text, self.symptoms, self.extras, self.patient = text, symptoms, extras, patient
        self.date = date
        self.aliases, self.lexicon, self.config, self.n_jobs = aliases, lexicon, config, n_jobs

    @rare_sweeps()
    def fit(self, X: Any, y: Any) -> Self:  # noqa: N803
        (config, method), (labels, originals) = self._settings(), labels_of(y)
        training, self._columns = training_records(X, labels, self._dataset())
        if count_classes(training) < 2:
            raise InputError("y has only one class, or none. Add records of another diagnosis.")
        encoder = make_encoder(config.embedding, config.device)
        threads = effective_n_jobs(self.n_jobs)
        device = resolve_device(config.device if method.spec.uses_gpu else "cpu")
        embed = partial(embed_phrases, encoder=encoder, cache_dir=config.cache_dir)
        context = Context(
            config.seeds_for(len(training), count_classes(training)),
            method.settings(config.recipes),
            device,
            threads,
            GraphSource(embed, config.sampling, threads, device),
        )
        given = config.extraction.in_use(), config.cache_dir, self._columns, self.aliases
        self._pipeline = Pipeline.fit(training, method, context, *given, list(self.lexicon))
        self._about = {"dataset": "records given in Python", "method": method.spec.title}
        self._about |= {"encoder": config.embedding.model, "encoder_revision": encoder.revision}
        # The stages know the classes as text, in which 10 comes before 9.
        in_text_order = np.array([originals[name] for name in classes_of(training["label"])])
        others = training["other_labels"].explode().drop_nulls()
        self._diseases = sorted({*training["label"].drop_nulls(), *others})
        self._order = np.argsort(in_text_order)
        self.classes_ = in_text_order[self._order]
        return self

    def to_label(self, X: Any, y: Any, count: int) -> Integers:  # noqa: N803
        """The places in `X` of the `count` records without a diagnosis that most deserve one, as
        `spkgdiag to-label` chooses them. It needs no `fit`, and `y` may be all None.

        >>> sorted({labels[n] for n in Diagnoser().to_label(texts, [None] * len(texts), 6)})
        ['Flu', 'Gastritis', 'Migraine']
        """
        records, _ = training_records(X, labels_of(y)[0], self._dataset())
        given = self._settings()[0], self.aliases, list(self.lexicon)
        return records_to_label(records, count, *given)["row"].to_numpy()

    def predict_proba(self, X: Any) -> Floats:  # noqa: N803
        """[records, classes]. Unlike `explain`, it answers even where it has no evidence."""
        records = self._records(X)
        return self._pipeline.probabilities(records)[:, self._order]

    def predict(self, X: Any) -> NDArray[Any]:  # noqa: N803
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def explain(self, X: Any) -> list[Prediction]:  # noqa: N803
        """What `spkgdiag predict` says of each: findings, diagnoses, reasons and neighbours."""
        return list(self.model_.predict_records(self._records(X)))

    def subgraphs(self, X: Any = None) -> "SubgraphDataset":  # noqa: N803
        """The sampled subgraphs of these patients, or else of the training ones, as PyG `Data`."""
        return self.model_.subgraphs(None if X is None else self._records(X))

    def save(self, folder: str | Path) -> None:
        """Write the folder that `spkgdiag.load` and the commands open."""
        save_model(Path(folder), self.model_, dict(self._about))

    @property
    def model_(self) -> Model:
        check_is_fitted(self, "classes_")
        if not self._pipeline.model:
            raise AttributeError(
                "Only our recipes can explain or be saved. Use 'tuned' or 'paper'."
            )
        return self._pipeline.model

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = replace(tags.input_tags, string=True, one_d_array=True, allow_nan=True)
        return tags

    def _dataset(self) -> DatasetSettings:
        named = {part: _names(getattr(self, part)) for part in ("symptoms", "extras")}
        return DatasetSettings(
            Path("X"), text=self.text, patient=self.patient, date=self.date, **named
        )

    def _records(self, X: Any) -> pl.DataFrame:  # noqa: N803
        check_is_fitted(self, "classes_")
        return new_records(X, self._columns, self._diseases)

    def _settings(self) -> tuple[Config, Method]:
        base = Path(self.config) if isinstance(self.config, str) else self.config
        method = self.method
        if isinstance(method, str):
            load_config(base)  # Its plugins may define the method.
            method = METHODS.named(method)
        sampling = {key: n for key, n in (("k", self.k), ("hops", self.hops)) if n is not None}
        recipe = "tuned" if getattr(method, "recipe", "tuned") == "tuned" else "paper"
        changes: dict[str, Any] = {"sampling": sampling, "recipes": {recipe: self.recipe or {}}}
        if self.seeds is not None:
            changes["seeds"] = self.seeds
        return load_config(base, changes), method


def _names(given: str | Sequence[str]) -> Any:
    return (given,) if isinstance(given, str) else tuple(given)
