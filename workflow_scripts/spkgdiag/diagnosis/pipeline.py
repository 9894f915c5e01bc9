"""The stages in order: preprocess, embed, link, train and calibrate.

The workflow's rules make the same calls one at a time, and keep what each gives.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Floats
from spkgdiag.diagnosis.model import Model
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.methods.base import Context, Method, fit_method
from spkgdiag.methods.network import SPKGDiag
from spkgdiag.records.limits import refuse_unusable_symptoms
from spkgdiag.records.settings import Columns


@dataclass(frozen=True)
class Pipeline:
    """Fitted. `model` is what can explain, ask and be saved, which only our recipes can."""

    preprocessor: Preprocessor
    method: Method
    model: Model | None
    cache_dir: Path

    @classmethod
    def fit(
        cls,
        training: pl.DataFrame,
        method: Method,
        context: Context,
        extraction: ExtractionSettings,
        cache_dir: Path,
        columns: Columns,
        aliases: Mapping[str, Sequence[str]] | None = None,
        lexicon: Sequence[str] = (),
    ) -> "Pipeline":
        preprocessor = Preprocessor.fit(training, extraction, aliases, lexicon)
        read = preprocessor.shareable(preprocessor.transform(training, cache_dir))
        refuse_unusable_symptoms("X", read, method.spec.uses_graph)
        fitted, model = fit_method(method, read, context), None
        if isinstance(fitted, SPKGDiag) and fitted.graph == "sampled":
            model = Model.calibrated(preprocessor, columns, fitted.classifier, read)
            model = replace(model, cache_dir=cache_dir, may_send=True)
        return cls(preprocessor, fitted, model, cache_dir)

    def probabilities(self, records: pl.DataFrame) -> Floats:
        """[records, classes], the mean over seeds."""
        if self.model:
            return self.model.probabilities(records)
        logs = self.method.predict_log_proba(self.preprocessor.transform(records, self.cache_dir))
        chances: Floats = np.exp(logs, dtype=np.float64)
        return chances.mean(axis=0) if chances.ndim == 3 else chances
