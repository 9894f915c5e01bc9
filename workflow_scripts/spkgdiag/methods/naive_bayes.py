"""Bernoulli or multinomial naive Bayes, on the tuned recipe's tokens or on present symptoms."""

from collections.abc import Sequence
from typing import Any

from spkgdiag.features.base import Featurizer
from spkgdiag.features.findings import FindingFeatures
from spkgdiag.methods.base import Context, MethodSpec, register_method
from spkgdiag.methods.scikit_learn import ScikitLearnMethod


@register_method
class NaiveBayes(ScikitLearnMethod):
    spec = MethodSpec("naive_bayes", "Naive Bayes")

    def featurizers(self, context: Context) -> Sequence[Featurizer]:
        return [*super().featurizers(context), FindingFeatures(statuses=["present"])]

    def estimators(self) -> Sequence[Any]:
        from sklearn.naive_bayes import BernoulliNB, MultinomialNB

        return [kind(alpha=a) for kind in (BernoulliNB, MultinomialNB) for a in (0.01, 0.1, 0.3, 1)]
