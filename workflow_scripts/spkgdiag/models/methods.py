"""The methods that the tables compare."""

from dataclasses import dataclass
from typing import Literal

MethodName = Literal["paper", "svm_exp", "svm_exp_imp", "tfidf_lr"]


@dataclass(frozen=True)
class Method:
    title: str
    kind: Literal["network", "baseline"]
    input: str
    tables: tuple[int, ...] = (1, 2)
    """Table 1 is of the benchmarks, and Table 2 of users' datasets."""
    setting: str = "whole record"
    """What it is handed, in the words of the published rows."""


METHODS: dict[str, Method] = {
    "paper": Method("SPKGDiag (paper recipe)", "network", "present findings"),
    "svm_exp": Method("SVM-exp", "baseline", "explicit findings", (1,), "explicit symptoms only"),
    "svm_exp_imp": Method("SVM-exp&imp", "baseline", "all findings", (1,)),
    "tfidf_lr": Method("TF-IDF + LR", "baseline", "the text, or else all findings", (2,)),
}
