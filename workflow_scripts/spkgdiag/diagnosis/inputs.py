"""From what a user gives to records in the model's own terms."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Mask
from spkgdiag.common.errors import InputError
from spkgdiag.common.frames import with_series
from spkgdiag.diagnosis.answers import Finding
from spkgdiag.diagnosis.extras import Extras
from spkgdiag.diagnosis.patient import Patient
from spkgdiag.diagnosis.typed import corrected, listed
from spkgdiag.extraction.llm.settings import NotCachedError
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.inquiry.questions import Questions
from spkgdiag.methods.classifier import Classifier
from spkgdiag.records.findings import flatten
from spkgdiag.records.limits import refuse_large_patient
from spkgdiag.records.schema import RECORD
from spkgdiag.records.settings import Columns


class ExtractorError(InputError):
    """A fault in the extractor's set-up or service, rather than in the patient."""


@dataclass(frozen=True)
class InputReader:
    preprocessor: Preprocessor
    classifier: Classifier
    columns: Columns
    cache_dir: Path
    may_send: bool
    """Whether the user's own config names the chat model. A model's folder never counts."""
    may_store: bool
    """Whether a chat model's replies are added to the cache."""

    def typed(self, patients: Sequence[Patient]) -> pl.DataFrame:
        """A record each, read. The text's findings come first, then the listed symptoms."""
        lists, known = self.preprocessor.lists, self.classifier.tokens.symptom_numbers
        texts, findings = [patient.text or None for patient in patients], []
        for number, patient in enumerate(patients):
            with _naming(number, patients):
                self.extras.check_names(patient.extras or {})
                findings.append(listed(patient.symptoms or [], lists, known))
                refuse_large_patient(len(patient.text or ""), len(findings[-1]))
        is_read = any(patient.text or patient.corrections for patient in patients)
        records = _table(
            id=[None if patient.id is None else str(patient.id) for patient in patients],
            text=texts,
            findings=[None] * len(patients) if is_read else findings,
            extras=self.extras.typed([patient.extras or {} for patient in patients]),
            curated=[False] * len(patients),
        )
        if not is_read:
            return records
        read = self._read(records)
        if not any(patient.symptoms or patient.corrections for patient in patients):
            return read
        texts = read["text"].to_list()
        for number, found in enumerate(read["findings"].to_list()):
            if corrections := patients[number].corrections:
                with _naming(number, patients):
                    texts[number], found = corrected(texts[number] or "", found, corrections)
            findings[number][:0] = found
        return with_series(read, **_table(text=texts, findings=findings).to_dict())

    def read(self, records: pl.DataFrame) -> pl.DataFrame:
        """Records from a file, by the workflow's own preprocessor."""
        pairs = records["extras"].explode().drop_nulls().unique()
        if spelt := {pair: self.extras.as_trained(pair) for pair in pairs}:
            records = records.with_columns(pl.col("extras").list.eval(pl.element().replace(spelt)))
        return self._read(records)

    def understood(self, records: pl.DataFrame) -> list[list[Finding]]:
        findings: list[list[Finding]] = [[] for _ in range(len(records))]
        known, like, code = (
            self.classifier.tokens.symptom_numbers,
            cache(self._like),
            cache(self.preprocessor.code_of),
        )
        texts = records["text"].to_list()
        for record, symptom, status, source, quote, cue in flatten(records["findings"]).rows():
            if texts[record] is not None and symptom in self.preprocessor.mined:
                continue
            read_as, hint = (symptom, None) if symptom in known else (None, like(symptom))
            findings[record].append(
                Finding(symptom, status, source, quote, read_as, hint, cue, code(symptom))
            )
        return findings

    def notes(self, records: pl.DataFrame) -> list[list[str]]:
        note = cache(self.extras.note)
        return [list(filter(None, map(note, pairs or ()))) for pairs in records["extras"].to_list()]

    def _read(self, records: pl.DataFrame) -> pl.DataFrame:
        try:
            allowed = {"may_send": self.may_send, "may_store": self.may_store}
            return self.preprocessor.transform(records, self.cache_dir, must_cache=False, **allowed)
        except NotCachedError as error:
            raise InputError(
                "This model reads text with a chat model, and its folder alone sends nothing. Give "
                "a config that names the chat model with --configfile, or list the symptoms."
            ) from error
        except InputError as error:
            raise ExtractorError(str(error)) from error

    def _like(self, wording: str) -> str | None:
        close = get_close_matches(wording.lower(), self._offered, n=1)
        return self._offered[close[0]] if close else None

    @cached_property
    def extras(self) -> Extras:
        return Extras(self.columns.extras, self.classifier.tokens)

    @cached_property
    def questions(self) -> Questions:
        return Questions.of(self.classifier, self.preprocessor.mined)

    @cached_property
    def shown(self) -> Mask:
        """For each training symptom, whether it may be named to a user."""
        mined = self.preprocessor.mined
        return np.array([name not in mined for name in self.classifier.tokens.symptoms], bool)

    @cached_property
    def _offered(self) -> dict[str, str]:
        return {name.lower(): name for name in self.questions.askable_numbers}


def _table(**columns: Sequence[object]) -> pl.DataFrame:
    return pl.DataFrame([pl.Series(name, cells, RECORD[name]) for name, cells in columns.items()])


@contextmanager
def _naming(number: int, patients: Sequence[Patient]) -> Iterator[None]:
    """Of several patients, an error says which."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Patient {number + 1}: " * (len(patients) > 1) + str(error)) from None
