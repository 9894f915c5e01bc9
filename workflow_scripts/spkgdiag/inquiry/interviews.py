"""Patients being questioned, side by side. One person and the simulation go through this alike."""

from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.features.encoded import EncodedRecords
from spkgdiag.inquiry.askers import ASKERS, AskerName
from spkgdiag.inquiry.questions import Questions, Response
from spkgdiag.methods.blend import blend
from spkgdiag.methods.classifier import Classifier
from spkgdiag.records.marks import PRESENT, marked

NO_QUESTION = -1
PATIENTS_PER_BLOCK = 1024
LEAST_INFORMATION = 1e-4
"""In nats. A question that tells less is not worth asking."""


@dataclass(frozen=True)
class Policy:
    weights: list[float]
    """Of the model's log-probabilities, and of each allowance for the open symptoms."""
    sure_enough: float
    """The probability at which questions stop."""
    asker: AskerName = "greedy"


class Interviews:
    def __init__(
        self, classifier: Classifier, questions: Questions, policy: Policy, opening: EncodedRecords
    ) -> None:
        """Of the `opening`, all is read but its wording: there is none of the answers."""
        self.classifier, self.questions, self._policy = classifier, questions, policy
        self._opening = classifier.tokens.without_wording(opening)
        stated = opening.marks[:, questions.symptoms].toarray() > 0
        # What the opening states is already in the record, and needs no reply to add it.
        self.replies = np.where(stated, Response.UNMENTIONED, Response.OPEN).astype(np.int8)
        self._logs = classifier.log_proba(self._opening)
        self._present = np.diff(marked(opening.marks, PRESENT).indptr)

    @property
    def components(self) -> Floats:
        """[3, patients, classes]: what the policy weighs."""
        allowances = self.questions.allowances(self.replies, self._present)
        return np.concatenate([self._logs[None], allowances])

    @property
    def beliefs(self) -> Floats:
        return np.exp(blend(self.components, np.array(self._policy.weights)))

    def choose(self, left: int, yes_or_no: bool = False) -> Integers:
        """Each patient's next question of `left`, until a symptom makes the model sure enough."""
        beliefs, chosen = self.beliefs, np.full(len(self.replies), NO_QUESTION)
        is_sure = (beliefs.max(axis=1) >= self._policy.sure_enough) & (self._present > 0)
        unsure = np.flatnonzero(~is_sure).tolist()
        is_open = (self.replies == Response.OPEN) & self.questions.askable
        # Many patients have told the same story so far, and one choice serves them all.
        first: dict[bytes, int] = {}
        alike = [first.setdefault(beliefs[p].tobytes() + is_open[p].tobytes(), p) for p in unsure]
        distinct, ask = np.fromiter(first.values(), np.int64), ASKERS[self._policy.asker]
        for block in np.split(distinct, range(PATIENTS_PER_BLOCK, len(first), PATIENTS_PER_BLOCK)):
            information = self.questions.information(beliefs[block], yes_or_no) * is_open[block]
            worthwhile = information.max(axis=1) >= LEAST_INFORMATION
            patients = block[worthwhile]
            chosen[patients] = ask(self.questions, beliefs[patients], information[worthwhile], left)
        chosen[unsure] = chosen[alike]
        return chosen

    def hear(self, patients: Integers, questions: Integers, replies: Integers) -> None:
        """Those whose record gains a finding are linked into the graph again."""
        self.replies[patients, questions] = replies
        np.add.at(self._present, patients, replies == Response.YES)
        if len(changed := np.unique(patients[self.questions.marks[replies] > 0])):
            self._logs[changed] = self.classifier.log_proba(self.records(changed))

    def records(self, patients: Integers) -> EncodedRecords:
        """Their records as they now stand."""
        opening, added = self._opening[patients], self.questions.marks[self.replies[patients]]
        rows, questions = added.nonzero()
        cells = added[rows, questions].astype(np.uint8), (rows, self.questions.symptoms[questions])
        return replace(opening, marks=opening.marks + sp.csr_array(cells, opening.marks.shape))
