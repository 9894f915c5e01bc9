"""From what a user gives to records in the model's own terms."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.extraction.lexicon import Lexicon
from spkgdiag.extraction.reader import Reader
from spkgdiag.records.findings import vocabulary
from spkgdiag.records.limits import refuse_oversized
from spkgdiag.records.schema import FINDINGS, RECORD, STATUSES, Status, finding
from spkgdiag.records.spelling import denied_in, extra_inputs

Symptoms = str | Sequence[str] | Mapping[str, Status]
"""Names, as a list or between commas, where "no fever" is a denial; or each with its status."""


@dataclass(frozen=True)
class Intake:
    reader: Reader
    known: Collection[str]
    """The training records' symptoms."""
    cache_dir: Path

    def typed(
        self, text: str | None, symptoms: Symptoms | None, extras: Mapping[str, str] | None
    ) -> pl.DataFrame:
        """One record, read. Given both, the text's findings come first, then the symptoms."""
        named = (extra_inputs(name, pl.Series([str(v)])) for name, v in (extras or {}).items())
        pairs = [pair for each in named for pair in each.drop_nulls()]
        listed = self._listed(symptoms or [])
        row = {"text": text, "findings": None if text else listed, "extras": pairs}
        record = pl.DataFrame([pl.Series(k, [row.get(k)], RECORD[k]) for k in ("id", *row)])
        refuse_oversized(record, lambda _: "The patient")
        if not text:
            return record
        record = self.reader.read(record, self.cache_dir)
        both = record["findings"].to_list()[0] + listed
        return record.with_columns(pl.Series("findings", [both], FINDINGS)) if listed else record

    def read(self, records: pl.DataFrame) -> pl.DataFrame:
        """Records from a file, by the workflow's own reader."""
        records = self.reader.read(records, self.cache_dir)
        unseen = [name for name in vocabulary(records["findings"]) if name not in self.known]
        denials = {name: denied for name in unseen if (denied := self._denied_in(name))}
        respelt = {name: known for name in unseen if (known := self._lexicon.given_name(name))}
        if not denials and not respelt:
            return records
        symptom = pl.field("symptom")
        mended = pl.element().struct.with_fields(
            symptom.replace(respelt | denials),
            status=pl.when(symptom.is_in(list(denials)))
            .then(pl.lit("absent"))
            .otherwise(pl.field("status")),
        )
        return records.with_columns(pl.col("findings").list.eval(mended))

    def _listed(self, symptoms: Symptoms) -> list[dict[str, str | None]]:
        if isinstance(symptoms, Mapping):
            if odd := set(symptoms.values()) - set(STATUSES):
                raise InputError(
                    f"The status is '{odd.pop()}'. Write present, absent or uncertain."
                )
            return [finding(self._name_for(name), status) for name, status in symptoms.items()]
        wordings = [symptoms] if isinstance(symptoms, str) else symptoms
        parts = (
            part
            for wording in wordings
            for part in ([wording] if wording in self.known else re.split("[,;，；、\n]", wording))
        )
        return [self._finding(part.strip()) for part in parts if part.strip()]

    def _finding(self, wording: str) -> dict[str, str | None]:
        if denied := self._denied_in(wording):
            return finding(denied, "absent", quote=wording)
        name = self._name_for(wording)
        return finding(name, quote=None if name == wording else wording)

    def _denied_in(self, wording: str) -> str | None:
        """A symptom's own name may start as a denial does: "no appetite"."""
        denied = denied_in(wording)
        if not denied or self._name_for(wording) in self.known or self._lexicon.is_symptom(wording):
            return None
        return self._name_for(denied)

    def _name_for(self, wording: str) -> str:
        return (
            wording if wording in self.known else self._lexicon.name_for(wording.replace("_", " "))
        )

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(list(self.known))
