"""What a trained classifier needs before it is used. It all comes from training records."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from spkgdiag.diagnosis.calibration import Calibration
from spkgdiag.diagnosis.interviews import Policy
from spkgdiag.diagnosis.judge import Judge
from spkgdiag.diagnosis.simulation import fit_policy

RECORDS_TO_CALIBRATE_ON = 10_000


@dataclass(frozen=True)
class Tuning:
    calibration: Calibration
    wordless: Calibration | None
    """For a list of symptoms, where every training record also had its patient's words."""
    policy: Policy

    @classmethod
    def fit(cls, judge: Judge, training: pl.DataFrame) -> "Tuning":
        blind = judge.for_training_records(training)
        drawn = np.random.default_rng(0).permutation(len(training))[:RECORDS_TO_CALIBRATE_ON]
        cases = blind.features.past_cases(training, drawn)
        labels = judge.past.labels[drawn]
        # With folds, the blend has been fitted on these same held-out predictions.
        calibration = Calibration.fit(blind.judge(cases), labels, blind is judge)
        wordless = None
        if judge.features.tokens.reads_wording and not training["text"].has_nulls():
            listed = blind.features.past_cases(
                training.with_columns(text=pl.lit(None, pl.String)), drawn
            )
            wordless = Calibration.fit(blind.judge(listed), labels)
        return cls(calibration, wordless, fit_policy(blind, training))
