"""From what a user gives to records in the model's own terms."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from itertools import compress
from pathlib import Path

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Mask
from spkgdiag.common.errors import InputError
from spkgdiag.diagnosis.answers import Finding
from spkgdiag.diagnosis.extras import Extras
from spkgdiag.extraction.llm.settings import NotCachedError
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.inquiry.questions import Questions
from spkgdiag.methods.classifier import Classifier
from spkgdiag.records.cell_kinds import BRACKETED
from spkgdiag.records.findings import flatten
from spkgdiag.records.limits import refuse_oversized
from spkgdiag.records.schema import FINDINGS, RECORD, STATUSES, Status, finding
from spkgdiag.records.settings import Columns

Symptoms = str | Sequence[str] | Mapping[str, Status]
"""Names, as a list or between commas, where "no fever" is a denial; or each with its status."""


@dataclass(frozen=True)
class InputReader:
    preprocessor: Preprocessor
    classifier: Classifier
    columns: Columns
    cache_dir: Path
    may_send: bool
    """Whether the user's own config names the chat model. A model's folder never counts."""

    def typed(
        self, text: str | None, symptoms: Symptoms | None, extras: Mapping[str, str | float] | None
    ) -> pl.DataFrame:
        """One record, read. Given both, the text's findings come first, then the symptoms."""
        listed, pairs = list(self._listed(symptoms or [])), self.extras.typed(extras or {})
        row: dict[str, object] = {
            "text": text or None,
            "findings": None if text else listed,
            "extras": pairs,
        }
        row |= {"id": None, "curated": False}
        record = pl.DataFrame([pl.Series(name, [cell], RECORD[name]) for name, cell in row.items()])
        refuse_oversized(record, lambda _: "The patient")
        if not text:
            return record
        record = self._read(record)
        both = record["findings"].to_list()[0] + listed
        return record.with_columns(pl.Series("findings", [both], FINDINGS)) if listed else record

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
        has_text = records["text"].is_not_null().to_list()
        for record, symptom, status, source, quote, cue in flatten(records["findings"]).rows():
            if has_text[record] and symptom in self.preprocessor.mined:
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
            return self.preprocessor.transform(
                records, self.cache_dir, may_send=self.may_send, must_cache=False
            )
        except NotCachedError as error:
            raise InputError(
                "This model reads text with a chat model, and its folder alone sends nothing. Give "
                "a config that names the chat model with --configfile, or list the symptoms."
            ) from error

    def _listed(self, symptoms: Symptoms) -> Iterator[dict[str, str | None]]:
        if isinstance(symptoms, Mapping):
            if odd := set(symptoms.values()) - set(STATUSES):
                raise InputError(
                    f"The status is '{odd.pop()}'. Write present, absent or uncertain."
                )
            stated: list[tuple[str, Status]] = list(symptoms.items())
        else:
            wordings = [symptoms] if isinstance(symptoms, str) else symptoms
            stated = [(item, "present") for wording in wordings for item in self._items(wording)]
        for item, status in stated:
            for name, said in self.preprocessor.lists.read(item):
                quote = None if name == item else item
                cue = None if said == "present" else item
                yield finding(name, said if status == "present" else status, quote=quote, cue=cue)

    def _items(self, wording: str) -> list[str]:
        """As a table's cell is divided."""
        if wording in self.classifier.tokens.symptom_numbers:
            return [wording]
        return list(self.preprocessor.lists.items(re.sub(BRACKETED, r"\1", wording)))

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
        return {
            name.lower(): name for name in compress(self.questions.names, self.questions.askable)
        }
