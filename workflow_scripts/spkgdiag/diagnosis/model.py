"""A model that stands alone: from a new record to its diagnosis, by the workflow's own code."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Floats, within_cells
from spkgdiag.common.threads import map_ahead
from spkgdiag.diagnosis.answers import Answer, Prediction, Reading
from spkgdiag.diagnosis.calibration import Calibration, calibrate
from spkgdiag.diagnosis.consultation import Consultation
from spkgdiag.diagnosis.describe import describe
from spkgdiag.diagnosis.familiarity import unseen_symptoms
from spkgdiag.diagnosis.inputs import InputReader
from spkgdiag.diagnosis.patient import Corrections, ExtraInputs, Patient, Symptoms
from spkgdiag.diagnosis.reading import reading_of
from spkgdiag.diagnosis.scoring import Scored, Scorer
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.inquiry.interviews import Interviews, Policy
from spkgdiag.inquiry.simulation import LIMITS, fit_policy, patients_to_interview
from spkgdiag.methods.classifier import Classifier
from spkgdiag.records.marks import PRESENT, marked
from spkgdiag.records.settings import Columns

if TYPE_CHECKING:
    from spkgdiag.nn.pyg_data import SubgraphDataset

INPUTS_PER_BLOCK = 8192


@dataclass(frozen=True)
class Model:
    """What `spkgdiag.load` opens, and a fitted `Diagnoser` has as `model_`.

    >>> model = Diagnoser(seeds=[0]).fit(texts, labels).model_
    >>> prediction = model.predict("I have a headache and feel dizzy, but no fever")
    >>> prediction.diagnoses[0].disease, prediction.findings[-1].status
    ('Migraine', 'absent')
    """

    preprocessor: Preprocessor
    columns: Columns
    classifier: Classifier
    calibration: Calibration
    wordless: Calibration | None
    """For a list of symptoms, where every training record also had its patient's words."""
    policy_source: Policy | tuple[Classifier, EncodedRecords]
    """When to stop asking, or the cross-fitted classifier and the patients to learn that from."""
    cache_dir: Path = Path("cache")
    may_send: bool = False
    """Whether the preprocessor has the chat model that the user's own config names."""
    may_store: bool = True
    """Whether that chat model's replies are added to the cache, or only held in memory."""

    @classmethod
    def calibrated(
        cls,
        preprocessor: Preprocessor,
        columns: Columns,
        classifier: Classifier,
        training: pl.DataFrame,
    ) -> "Model":
        held_out = classifier.cross_fitted(training)
        # With folds, the blend has been fitted on these same held-out predictions.
        calibrations = calibrate(held_out, training, already_scaled=held_out is classifier)
        patients = patients_to_interview(classifier, training)
        return cls(preprocessor, columns, classifier, *calibrations, (held_out, patients))

    def predict(
        self,
        text: str | None = None,
        *,
        symptoms: Symptoms | None = None,
        extras: ExtraInputs | None = None,
        corrections: Corrections | None = None,
        reasons: bool = True,
        top: int | None = None,
    ) -> Prediction:
        """One patient, from a sentence or a dialogue, a list of symptoms, or both. `top` keeps
        only so many of the diagnoses."""
        patient = Patient(text, symptoms, extras, corrections)
        return next(self.predict_patients([patient], reasons, top))

    def predict_patients(
        self, patients: Sequence[Patient], reasons: bool = True, top: int | None = None
    ) -> Iterator[Prediction]:
        return self._predict(self.inputs.typed(patients), reasons, top)

    def reading(self, text: str) -> Reading:
        """The text with its findings marked, and what is cut as the verdict."""
        (findings,) = self.inputs.understood(self.inputs.typed([Patient(text)]))
        return reading_of(text, findings, self.preprocessor)

    def predict_file(
        self,
        path: str | Path,
        *,
        text_column: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        reasons: bool = True,
        top: int | None = None,
    ) -> Iterator[Prediction]:
        """Each record of a file, in order. It may be in any format that training reads.
        How the file was read is logged."""
        from spkgdiag.records.new_files import read_unlabelled  # One patient needs no readers.

        given = Path(path), text_column, self.columns, sheet, encoding
        dataset = read_unlabelled(*given, classes=self.classifier.patients.diseases)
        return self.predict_records(dataset.reported().records, reasons, top)

    def predict_records(
        self, records: pl.DataFrame, reasons: bool = True, top: int | None = None
    ) -> Iterator[Prediction]:
        return self._predict(self.read(records), reasons, top)

    def probabilities(self, records: pl.DataFrame) -> Floats:
        """[records, classes], even for records that `predict` would decline."""
        blocks = self._blocks(self.read(records))
        return np.concatenate(list(map_ahead(self._scorer.probabilities, blocks)))

    def read(self, records: pl.DataFrame) -> pl.DataFrame:
        """Preprocessed as in training."""
        return self.inputs.read(records)

    def ask(
        self,
        text: str | None = None,
        *,
        symptoms: Symptoms | None = None,
        extras: ExtraInputs | None = None,
        corrections: Corrections | None = None,
        answers: Mapping[str, Answer] | None = None,
        max_questions: int = max(LIMITS),
    ) -> Consultation:
        """Start an interview from a complaint or from nothing, or resume one at its `answers`."""
        inputs = self.inputs
        record = inputs.typed([Patient(text, symptoms, extras, corrections)])
        opening = self.classifier.tokens.encode(record)
        interview = Interviews(self.classifier, inputs.questions, self.policy, opening)
        is_unfamiliar = partial(
            self._scorer.is_unfamiliar, unseen=unseen_symptoms(record, opening.marks)
        )
        (findings,), (notes,) = inputs.understood(record), inputs.notes(record)
        return Consultation(interview, findings, notes, max_questions, is_unfamiliar, answers or {})

    def subgraphs(self, records: pl.DataFrame | None = None) -> "SubgraphDataset":
        """The sampled subgraphs of these records, or else of the training patients, for PyG."""
        from spkgdiag.nn.pyg_data import SubgraphDataset  # PyG takes seconds to import.

        classifier, symptoms = self.classifier, None
        if records is not None:
            symptoms = marked(classifier.tokens.mark(self.read(records)), PRESENT)
        return SubgraphDataset(classifier.features.index, classifier.patients.labels, symptoms)

    @cached_property
    def policy(self) -> Policy:
        if isinstance(source := self.policy_source, Policy):
            return source
        return fit_policy(source[0], self.inputs.questions, source[1])

    def scored(self, read: pl.DataFrame, reasons: bool) -> Iterator[tuple[pl.DataFrame, Scored]]:
        """Preprocessed records, a block at a time, so that memory stays level."""
        parts = self._blocks(read, reasons)
        scores = map_ahead(partial(self._scorer.score, reasons=reasons), parts)
        return zip(parts, scores, strict=True)

    def _blocks(self, read: pl.DataFrame, reasons: bool = False) -> list[pl.DataFrame]:
        if len(read) == 1:
            return [read]
        extras = read["extras"].list.len().fill_null(0) * int(reasons)
        inputs = 1 + read["findings"].list.len() + extras
        size = within_cells(INPUTS_PER_BLOCK, len(self.classifier.classes))
        blocks = inputs.to_numpy().cumsum() // size
        starts = np.unique(blocks, return_index=True)[1].tolist()
        return [read[start:end] for start, end in pairwise([*starts, len(read)])]

    def _predict(self, read: pl.DataFrame, reasons: bool, top: int | None) -> Iterator[Prediction]:
        for block, scored in self.scored(read, reasons):
            yield from describe(block, scored, self.classifier, self.inputs, top)

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self.classifier, self.calibration, self.wordless)

    @cached_property
    def inputs(self) -> InputReader:
        given = self.preprocessor, self.classifier, self.columns
        return InputReader(*given, self.cache_dir, self.may_send, self.may_store)
