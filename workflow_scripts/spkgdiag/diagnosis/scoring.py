"""All that a model works out for a block of records, as arrays."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Floats, Integers, Mask
from spkgdiag.diagnosis.calibration import Calibration
from spkgdiag.diagnosis.evidence import has_evidence
from spkgdiag.diagnosis.familiarity import Signals, unseen_symptoms
from spkgdiag.diagnosis.reasons import Removals
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.methods.among import at_least
from spkgdiag.methods.classifier import Classifier, Scores


@dataclass(frozen=True)
class Scored:
    encoded: EncodedRecords
    probabilities: Floats
    among: Floats | None
    """Records by diseases, where visits have several diagnoses."""
    plausible: Mask
    coverage: Floats
    """What each one's set is meant to have."""
    answered: Mask
    unfamiliar: Mask
    removals: Removals | None
    without: Floats
    """For each of the removals, the likeliest disease's probability after it."""


@dataclass(frozen=True)
class Scorer:
    classifier: Classifier
    calibration: Calibration
    wordless: Calibration | None

    def probabilities(self, records: pl.DataFrame) -> Floats:
        logs = self.classifier.log_proba(self.classifier.tokens.encode(records))
        return self._calibrated(logs, records["text"].is_null().to_numpy())

    def score(self, records: pl.DataFrame, reasons: bool) -> Scored:
        classifier, listed = self.classifier, records["text"].is_null().to_numpy()
        removals = Removals.of(records, classifier.tokens) if reasons else None
        every = removals.records if removals else classifier.tokens.encode(records)
        own = slice(len(records))
        encoded = every[own] if removals else every
        if classifier.heeds_networks or classifier.guessers:
            found = classifier.features.neighbours(every)
            every = replace(every, neighbours=found)
        else:  # Nothing else reads the copies' neighbours.
            found = classifier.features.neighbours(encoded)
        encoded, of_every = replace(encoded, neighbours=found[own]), classifier.scores(every)
        scores = Scores(*(part[own] for part in of_every))
        probabilities = self._calibrated(scores.logs, listed)
        signs = self._signals.of(encoded, scores, unseen_symptoms(records, encoded.marks))
        plausible, unfamiliar = np.zeros(probabilities.shape, bool), np.zeros(len(records), bool)
        coverage = np.zeros(len(records))
        for calibration, rows in self._calibrations(listed):
            unfamiliar[rows] = calibration.unfamiliar(signs[:, rows])
            plausible[rows] = calibration.plausible(probabilities[rows])
            coverage[rows] = calibration.coverage
        plausible[unfamiliar] = False
        without = np.zeros(0)
        if removals and len(origins := removals.origins):
            after = self._calibrated(of_every.logs[len(records) :], listed[origins])
            without = after[np.arange(len(origins)), probabilities.argmax(axis=1)[origins]]
        several = at_least(scores.among, probabilities) if scores.among.size else None
        flags = coverage, has_evidence(records, encoded.marks, classifier.tokens), unfamiliar
        return Scored(encoded, probabilities, several, plausible, *flags, removals, without)

    def is_unfamiliar(self, wordless: EncodedRecords, unseen: Integers) -> Mask:
        signs = self._signals.of(wordless, self.classifier.scores(wordless), unseen)
        return (self.wordless or self.calibration).unfamiliar(signs)

    def _calibrated(self, logs: Floats, listed: Mask) -> Floats:
        probabilities = np.empty(logs.shape)
        for calibration, rows in self._calibrations(listed):
            probabilities[rows] = calibration.probabilities(logs[rows])
        return probabilities

    def _calibrations(self, listed: Mask) -> list[tuple[Calibration, Mask]]:
        """Each with the records that it is for."""
        both = (self.calibration, ~listed), (self.wordless or self.calibration, listed)
        return [(calibration, rows) for calibration, rows in both if rows.any()]

    @cached_property
    def _signals(self) -> Signals:
        return Signals(self.classifier)
