"""From records to what models are given: text without the verdict, and findings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.common.text import read_text
from spkgdiag.extraction.lexicon import Lexicon
from spkgdiag.extraction.offline.extractor import OfflineExtractor
from spkgdiag.extraction.offline.mining import mine_phrases
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.extraction.verdict.filter import VerdictFilter
from spkgdiag.records.findings import vocabulary
from spkgdiag.records.schema import FINDINGS
from spkgdiag.records.sources import existing

if TYPE_CHECKING:
    from spkgdiag.extraction.llm.extractor import LLMExtractor


@dataclass(frozen=True)
class Reader:
    """All that extraction learns from training records. Prediction reads with the same one."""

    settings: ExtractionSettings
    lexicon: Sequence[str] = ()
    """The user's symptom names."""
    annotated: Sequence[str] = ()
    """The symptom names in the training records' annotations."""
    diseases: Sequence[str] = ()
    """The training classes and their aliases."""
    phrases: Sequence[str] = ()
    """Mined from the training text."""

    @classmethod
    def fit(
        cls,
        records: pl.DataFrame,
        settings: ExtractionSettings,
        aliases: Mapping[str, Sequence[str]] | None = None,
        lexicon: Sequence[str] = (),
    ) -> "Reader":
        training = records.filter("training")
        other_names = (name for pair in (aliases or {}).items() for name in (pair[0], *pair[1]))
        diseases = sorted({*training["label"], *other_names})
        reader = cls(settings, lexicon, vocabulary(training["findings"]), diseases)
        if settings.extractor == "llm":
            return reader
        unread = reader.clean(training.filter(reader.reads_text))
        phrases = mine_phrases(unread["text"].to_list(), unread["group"].to_list(), reader.names)
        return replace(reader, phrases=phrases)

    @property
    def names(self) -> list[str]:
        return [*self.lexicon, *self.annotated]

    @property
    def reads_text(self) -> pl.Expr:
        """True where findings come from a record's text, and not from its annotations."""
        has_text = pl.col("text").is_not_null()
        return has_text & (pl.col("findings").is_null() | (self.settings.extractor != "auto"))

    def read(self, records: pl.DataFrame, cache_dir: Path) -> pl.DataFrame:
        """The records with their text cleaned, their findings, and the `extractor` of each."""
        cleaned, llm = self.clean(records), self.settings.in_use().llm
        is_unread = cleaned.select(self.reads_text).to_series()
        found = self.extract(cleaned.filter(is_unread), cache_dir)
        # Each record's place among the annotations, followed by what was found.
        places = np.arange(len(records))
        places[is_unread.to_numpy()] = len(records) + np.arange(len(found))
        findings = pl.concat([cleaned["findings"], found]).gather(places).fill_null([])
        extractor = pl.lit(f"llm ({llm.model})" if llm else "offline")
        return cleaned.with_columns(
            findings, extractor=pl.when(is_unread).then(extractor).otherwise(pl.lit("annotations"))
        )

    def clean(self, records: pl.DataFrame) -> pl.DataFrame:
        if not records["text"].count():
            return records
        texts = [text and self._verdicts.clean(text) for text in records["text"]]
        return records.with_columns(text=pl.Series(texts, dtype=pl.String))

    def extract(self, records: pl.DataFrame, cache_dir: Path) -> pl.Series:
        """The findings in each record's text, all of it."""
        if records.is_empty():
            return pl.Series("findings", [], FINDINGS)
        texts = records["text"].fill_null("").to_list()
        if self.settings.extractor != "llm":
            return self._offline.extract(texts)
        found = self._llm(cache_dir).extract(texts, records["id"].to_list())
        lexicon = Lexicon(self.names)
        name = pl.field("symptom").replace({s: lexicon.name_for(s) for s in vocabulary(found)})
        return found.list.eval(pl.element().struct.with_fields(name))

    def estimate(self, records: pl.DataFrame, cache_dir: Path) -> str:
        """What `extract` would send."""
        if self.settings.extractor != "llm":
            return "The config names no LLM, so no text would be sent."
        return str(self._llm(cache_dir).estimate(records["text"].fill_null("").to_list()))

    @cached_property
    def _verdicts(self) -> VerdictFilter:
        return VerdictFilter(self.diseases, self.lexicon)

    @cached_property
    def _offline(self) -> OfflineExtractor:
        return OfflineExtractor(self.names, self.phrases)

    def _llm(self, cache_dir: Path) -> "LLMExtractor":
        from spkgdiag.extraction.llm.extractor import LLMExtractor  # Slow to import.

        if self.settings.llm is None:
            raise InputError("The extractor 'llm' needs the settings in extraction.llm.")
        return LLMExtractor(self.settings.llm, cache_dir)


def read_lexicon(path: Path | None) -> list[str]:
    """A symptom a line."""
    lines = read_text(existing(path)).splitlines() if path else []
    return list(dict.fromkeys(filter(None, map(str.strip, lines))))
