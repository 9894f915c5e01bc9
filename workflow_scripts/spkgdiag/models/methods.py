"""The methods that the tables compare."""

from dataclasses import dataclass
from typing import Literal

MethodName = Literal["paper", "svm_exp", "svm_exp_imp"]


@dataclass(frozen=True)
class Method:
    title: str
    setting: str
    """What it is handed, in the words of the published rows."""
    input: str
    uses_graph: bool = False


METHODS: dict[str, Method] = {
    "paper": Method("SPKGDiag (paper recipe)", "whole record", "present findings", uses_graph=True),
    "svm_exp": Method("SVM-exp", "explicit symptoms only", "explicit findings with status"),
    "svm_exp_imp": Method("SVM-exp&imp", "whole record", "all findings with status"),
}
