"""A model that stands alone: from a new record to its diagnosis, by the workflow's own code."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Floats
from spkgdiag.common.threads import map_ahead
from spkgdiag.diagnosis.answers import Prediction
from spkgdiag.diagnosis.calibration import Calibration, calibrate
from spkgdiag.diagnosis.consultation import Consultation
from spkgdiag.diagnosis.describe import Scored, describe
from spkgdiag.diagnosis.evidence import has_evidence
from spkgdiag.diagnosis.inputs import InputReader, Symptoms
from spkgdiag.diagnosis.reasons import and_each_without_one, quoted_terms
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.inquiry.interviews import Interviews, Policy
from spkgdiag.inquiry.simulation import LIMITS, fit_policy
from spkgdiag.methods.classifier import Classifier
from spkgdiag.records.marks import PRESENT, marked, owners
from spkgdiag.records.settings import Columns

if TYPE_CHECKING:
    from spkgdiag.nn.pyg_data import SubgraphDataset

FINDINGS_PER_BLOCK = 8192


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
    policy_source: Policy | Classifier
    """When to stop asking, or the cross-fitted classifier to learn that with on first use."""
    cache_dir: Path = Path("cache")
    may_send: bool = False
    """Whether the preprocessor has the chat model that the user's own config names."""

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
        return cls(preprocessor, columns, classifier, *calibrations, held_out)

    def predict(
        self,
        text: str | None = None,
        *,
        symptoms: Symptoms | None = None,
        extras: Mapping[str, str] | None = None,
        reasons: bool = True,
    ) -> Prediction:
        """One patient, from a sentence or a dialogue, a list of symptoms, or both."""
        return next(self._predict(self._inputs.typed(text, symptoms, extras), reasons))

    def predict_file(
        self,
        path: str | Path,
        *,
        text_column: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        reasons: bool = True,
    ) -> Iterator[Prediction]:
        """Each record of a file, in order. It may be in any format that training reads.
        How the file was read is logged."""
        from spkgdiag.records.user_files import read_unlabelled  # One patient needs no readers.

        dataset = read_unlabelled(Path(path), text_column, self.columns, sheet, encoding)
        return self.predict_records(dataset.reported().records, reasons)

    def predict_records(self, records: pl.DataFrame, reasons: bool = True) -> Iterator[Prediction]:
        return self._predict(self._inputs.read(records), reasons)

    def probabilities(self, records: pl.DataFrame) -> Floats:
        """[records, classes], even for records that `predict` would decline."""
        blocks = self.scored(self._inputs.read(records), reasons=False)
        return np.concatenate([scored.probabilities for _, scored in blocks])

    def ask(
        self,
        text: str | None = None,
        *,
        symptoms: Symptoms | None = None,
        max_questions: int = max(LIMITS),
    ) -> Consultation:
        """Start an interview from a complaint, or from nothing."""
        record, inputs = self._inputs.typed(text, symptoms, None), self._inputs
        opening = self.classifier.tokens.encode(record)
        interview = Interviews(self.classifier, inputs.questions, self.policy, opening)
        return Consultation(interview, inputs.understood(record)[0], max_questions)

    def subgraphs(self, records: pl.DataFrame | None = None) -> "SubgraphDataset":
        """The sampled subgraphs of these records, or else of the training patients, for PyG."""
        from spkgdiag.nn.pyg_data import SubgraphDataset  # PyG takes seconds to import.

        classifier, symptoms = self.classifier, None
        if records is not None:
            symptoms = marked(classifier.tokens.mark(self._inputs.read(records)), PRESENT)
        return SubgraphDataset(classifier.features.index, classifier.patients.labels, symptoms)

    @cached_property
    def policy(self) -> Policy:
        source = self.policy_source
        return source if isinstance(source, Policy) else fit_policy(source, self._inputs.questions)

    def scored(self, read: pl.DataFrame, reasons: bool) -> Iterator[tuple[pl.DataFrame, Scored]]:
        """Preprocessed records, a block at a time, so that memory stays level."""
        blocks = (read["findings"].list.len().to_numpy() + 1).cumsum() // FINDINGS_PER_BLOCK
        starts = np.unique(blocks, return_index=True)[1].tolist()
        parts = [read[start:end] for start, end in pairwise([*starts, len(read)])]
        return zip(parts, map_ahead(partial(self._score, reasons=reasons), parts), strict=True)

    def _predict(self, read: pl.DataFrame, reasons: bool) -> Iterator[Prediction]:
        for block, scored in self.scored(read, reasons):
            yield from describe(block, scored, self.classifier, self._inputs)

    def _score(self, records: pl.DataFrame, reasons: bool) -> Scored:
        tokens = self.classifier.tokens
        trials = encoded = tokens.encode(records)
        count, origins = len(encoded), np.arange(len(encoded))
        if reasons:
            trials = and_each_without_one(encoded, quoted_terms(records, encoded, tokens))
            origins = np.append(origins, owners(encoded.marks))
        if self.classifier.heeds_networks:  # Found here, they serve the similar patients too.
            found = self.classifier.features.neighbours(trials)
            trials = replace(trials, neighbours=found)
            encoded = replace(encoded, neighbours=found[:count])
        logs = self.classifier.log_proba(trials)
        probabilities = self.calibration.probabilities(logs)
        plausible = self.calibration.plausible(probabilities[:count])
        if self.wordless and records["text"].has_nulls():
            listed = records["text"].is_null().to_numpy()
            probabilities[listed[origins]] = self.wordless.probabilities(logs[listed[origins]])
            plausible[listed] = self.wordless.plausible(probabilities[:count][listed])
        likeliest = probabilities[:count].argmax(axis=1)[origins]
        without = probabilities[np.arange(len(origins)), likeliest][count:] if reasons else None
        answered = has_evidence(records, encoded.marks, tokens)
        return Scored(encoded, probabilities[:count], plausible, answered, without)

    @cached_property
    def _inputs(self) -> InputReader:
        given = self.preprocessor, self.classifier, self.columns
        return InputReader(*given, self.cache_dir, self.may_send)
