"""Logistic regression, on the tuned recipe's tokens or on TF-IDF of the whole text."""

from collections.abc import Sequence
from typing import Any

from spkgdiag.features.bag_of_words import BagOfWords
from spkgdiag.features.base import Featurizer
from spkgdiag.methods.base import TEXT_OR_FINDINGS, Context, MethodSpec, register_method
from spkgdiag.methods.scikit_learn import ScikitLearnMethod


@register_method
class Logistic(ScikitLearnMethod):
    spec = MethodSpec("logistic", "Logistic regression")

    def estimators(self) -> Sequence[Any]:
        from spkgdiag.methods.solvers.logistic import SizedLogisticRegression

        return [SizedLogisticRegression(C=c, random_state=0) for c in (0.1, 0.3, 1, 3, 10, 30)]


@register_method
class TfIdfLogistic(ScikitLearnMethod):
    spec = MethodSpec("tfidf_lr", "TF-IDF + LR", reads=TEXT_OR_FINDINGS, tables=(2,))

    def featurizers(self, context: Context) -> Sequence[Featurizer]:
        return [BagOfWords()]

    def estimators(self) -> Sequence[Any]:
        from sklearn.feature_extraction.text import TfidfTransformer
        from sklearn.pipeline import make_pipeline

        from spkgdiag.methods.solvers.logistic import SizedLogisticRegression

        solvers = (SizedLogisticRegression(C=c, random_state=0) for c in (1, 10, 100))
        return [make_pipeline(TfidfTransformer(sublinear_tf=True), each) for each in solvers]
