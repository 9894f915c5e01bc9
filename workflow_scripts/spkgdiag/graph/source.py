"""Where a method gets its symptom vectors and its graph, whether or not a rule has cached them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats
from spkgdiag.graph.patient_index import PatientIndex
from spkgdiag.graph.settings import SamplingSettings


@dataclass
class GraphSource:
    embed: Callable[[Sequence[str]], Floats]
    sampling: SamplingSettings
    threads: int = 1
    device: str = "cpu"
    cached: dict[str, Any] = field(default_factory=dict)
    """Some training patients' `symptoms`, and their `neighbours` for this k. With `members`, also
    the `hops` that those were grown for."""

    def index(self, names: Sequence[str], symptoms: sp.csr_array, hops: int | None) -> PatientIndex:
        """Of the patients who have these present `symptoms`, whose columns `names` names."""
        sampling = SamplingSettings(self.sampling.k, hops or self.sampling.hops)
        known = {}
        if self._holds(symptoms):
            parts = ["neighbours", *["members"] * bool(self.cached.get("hops") == sampling.hops)]
            known = {part: self.cached[part] for part in parts}
        return PatientIndex(
            symptoms, self.embed(names), sampling, self.threads, self.device, **known
        )

    def _holds(self, symptoms: sp.csr_array) -> bool:
        """A method may have left out some records or symptoms."""
        return bool(self.cached) and all(
            np.array_equal(getattr(self.cached["symptoms"], part), getattr(symptoms, part))
            for part in ("shape", "indptr", "indices")
        )
