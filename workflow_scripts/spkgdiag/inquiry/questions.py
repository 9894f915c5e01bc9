"""What can be asked, and how each disease's patients answer, counted on training records."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from spkgdiag.common.arrays import UNLABELLED, Floats, Integers, Mask
from spkgdiag.common.privacy import MIN_PATIENTS
from spkgdiag.extraction.lexicon import built_in_lexicon
from spkgdiag.methods.classifier import Classifier
from spkgdiag.methods.training_patients import class_counts, class_sizes
from spkgdiag.records.marks import ABSENT, ASKED, PRESENT, UNCERTAIN, VOLUNTEERED, marked

MOST_QUESTIONS = 1000
PRIOR_RECORDS = 0.05
"""Each class's answers are smoothed with so many average records. With more, the allowances leave
part of naive Bayes's penalty on a disease whose ever-present symptom has not been asked yet."""


class Response(IntEnum):
    """The first four are what a record can say of a symptom."""

    YES = 0
    DENIED = 1
    UNSURE = 2
    UNMENTIONED = 3
    NO = 4
    """A person's no. A record would have it as denied, or not have it."""
    OPEN = 5
    SKIPPED = 6


@dataclass(frozen=True)
class Questions:
    symptoms: Integers
    """The commonest, in order."""
    names: list[str]
    askable: Mask
    """Those that may be put to a patient."""
    chances: Floats
    """[what a record can say, questions, classes]"""
    marks: Integers
    """What each reply adds to the record."""

    @classmethod
    def of(cls, classifier: Classifier, mined: Collection[str] = ()) -> "Questions":
        patients, marks = classifier.patients, classifier.patients.marks
        uses = np.bincount(marks.indices, minlength=marks.shape[1])
        symptoms = np.sort(np.argsort(-uses, kind="stable")[:MOST_QUESTIONS])
        names, common = [classifier.tokens.symptoms[s] for s in symptoms], marks[:, symptoms]
        askable = nameable(classifier, symptoms, mined)
        labels, statuses = patients.labels, (PRESENT, ABSENT, UNCERTAIN)
        if classifier.guessers:  # A few patients a class say little of how the others answer.
            guesses = classifier.guessers.likeliest(marked(marks, PRESENT))
            labels = np.where(labels == UNLABELLED, guesses, labels)
        sizes = class_sizes(labels, len(patients.classes))
        said = [class_counts(marked(common, s), labels, len(sizes)) for s in statuses]
        counts = np.stack([*said, sizes - sum(said)])
        average = (counts.sum(axis=2, keepdims=True) + 1e-3) / (sizes.sum() + 4e-3)
        chances = (counts + PRIOR_RECORDS * average) / (sizes + PRIOR_RECORDS)
        # Where no training record has an implicit finding, the model can't read one as such.
        source = ASKED if (marks.data & ASKED).any() else 0
        added = [PRESENT | (source or VOLUNTEERED), ABSENT | source, UNCERTAIN | source, 0, 0, 0, 0]
        arrays = askable, chances.astype(np.float32), np.array(added, np.int8)
        return cls(symptoms, names, *arrays)

    def information(self, beliefs: Floats, yes_or_no: bool) -> Floats:
        """[patients, questions]: how much each answer is expected to tell of the disease."""
        chances, entropies = self._for_a_person if yes_or_no else self._for_a_record
        expected = beliefs @ chances.transpose(0, 2, 1)
        return np.asarray(_entropy(expected) - beliefs @ entropies.T)

    def allowances(self, replies: Integers, present: Integers) -> Floats:
        """[2, patients, classes]: corrections to the log-probabilities of a model that takes every
        symptom outside the record as one that never came up. `present` counts those in it.

        The first undoes that for symptoms still open, by Bayes' rule. The second is for how
        complaints arise: the more symptoms a disease has, the less likely that a given one is it.
        """
        still_open = (replies >= Response.OPEN).astype(np.float32)
        undone = still_open @ self._surprise_at_silence
        if (said_no := replies == Response.NO).any():
            undone += said_no @ self._room_for_denial
        symptoms = present.clip(min=1)[:, None] + still_open @ self.chances[Response.YES]
        return np.stack([undone, -np.log(symptoms) * (present > 0)[:, None]], dtype=np.float32)

    @cached_property
    def askable_numbers(self) -> dict[str, int]:
        return {self.names[number]: number for number in np.flatnonzero(self.askable).tolist()}

    @cached_property
    def _for_a_record(self) -> tuple[Floats, Floats]:
        return self.chances, _entropy(self.chances)

    @cached_property
    def _for_a_person(self) -> tuple[Floats, Floats]:
        chances = np.stack([self.chances[Response.YES], 1 - self.chances[Response.YES]])
        return chances, _entropy(chances)

    @cached_property
    def _room_for_denial(self) -> Floats:
        return np.asarray(
            np.log1p(self.chances[Response.DENIED] / self.chances[Response.UNMENTIONED])
        )

    @cached_property
    def _surprise_at_silence(self) -> Floats:
        return np.asarray(-np.log(self.chances[Response.UNMENTIONED]))


def nameable(classifier: Classifier, symptoms: Integers, mined: Collection[str]) -> Mask:
    """Which of these may be offered to anyone: no mined phrase, and no patient's own remark."""
    holders, names = classifier.patients.marks[:, symptoms].T.tocsr(), classifier.tokens.symptoms
    groups = np.split(classifier.patients.groups[holders.indices], holders.indptr[1:-1])
    allowed = [
        name not in mined
        and (len(np.unique(own)) >= MIN_PATIENTS or built_in_lexicon().knows(name))
        for name, own in zip((names[s] for s in symptoms), groups, strict=False)
    ]
    return np.array(allowed, bool)


def _entropy(chances: Floats) -> Floats:
    return np.asarray(-(chances * np.log(chances.clip(min=1e-30))).sum(axis=0))
