"""The linear SVMs of the published tables, on explicit findings or on all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from spkgdiag.features.base import Featurizer
from spkgdiag.features.findings import FindingFeatures
from spkgdiag.methods.base import Context, MethodSpec, register_method
from spkgdiag.methods.scikit_learn import ScikitLearnMethod
from spkgdiag.records.schema import SOURCES, Source


@dataclass
class SVM(ScikitLearnMethod):
    spec: MethodSpec
    sources: Sequence[Source]

    def featurizers(self, context: Context) -> Sequence[Featurizer]:
        return [FindingFeatures(self.sources)]

    def estimators(self) -> Sequence[Any]:
        from sklearn.svm import LinearSVC

        return [LinearSVC(C=c, random_state=0) for c in (0.01, 0.03, 0.1, 0.3, 1, 3)]


_spec = partial(MethodSpec, tables=(1,), cross_validated=False)
_EXPLICIT = _spec("svm_exp", "SVM-exp", reads="explicit findings", setting="explicit symptoms only")
register_method(SVM(_EXPLICIT, ["explicit"]))
register_method(SVM(_spec("svm_exp_imp", "SVM-exp&imp", reads="all findings"), SOURCES))
