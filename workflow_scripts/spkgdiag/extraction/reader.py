"""From records to what models are given: text without the verdict, and findings."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.extraction.anonymity import Anonymiser
from spkgdiag.extraction.lexicon import code_of, lexicon_with
from spkgdiag.extraction.listed import ListReader, listed_names
from spkgdiag.extraction.llm.cues import with_cues
from spkgdiag.extraction.markup import plain_texts
from spkgdiag.extraction.offline.extractor import OfflineExtractor
from spkgdiag.extraction.offline.mining import mine_phrases
from spkgdiag.extraction.rarity import shareable_symptoms
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.extraction.verdict.complaints import named_complaints
from spkgdiag.extraction.verdict.filter import VerdictFilter
from spkgdiag.records.findings import vocabulary
from spkgdiag.records.schema import FINDINGS
from spkgdiag.records.sources import existing

if TYPE_CHECKING:
    from spkgdiag.extraction.llm.extractor import LLMExtractor

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reader:
    """All that extraction learns from training records. Prediction reads with the same one."""

    settings: ExtractionSettings
    lexicon: Sequence[str] = ()
    """The user's symptom names."""
    annotated: Sequence[str] = ()
    """The symptom names in the training records' lists, but for rare ones that no lexicon has."""
    diseases: Sequence[str] = ()
    """The training classes and their aliases."""
    phrases: Sequence[str] = ()
    """Mined from the training text."""
    complaints: Sequence[str] = ()
    """Those of `diseases` that are mostly what patients of other classes came with."""
    codes: Mapping[str, str | None] = field(default_factory=dict)
    """Of `names`, so that a list of them is answered without reading the ontology."""

    @classmethod
    def fit(
        cls,
        records: pl.DataFrame,
        settings: ExtractionSettings,
        aliases: Mapping[str, Sequence[str]] | None = None,
        lexicon: Sequence[str] = (),
    ) -> "Reader":
        training = records.filter("training")
        reader = cls.knowing(training, settings, aliases, lexicon)
        if settings.extractor == "llm":
            return reader
        unread = reader.clean(training.filter(reader.reads_text))
        texts = reader._anonymiser.without_names(reader._wording(unread["text"]))
        phrases = mine_phrases(texts.to_list(), unread["group"].to_list(), reader.names)
        return replace(reader, phrases=phrases)

    @classmethod
    def knowing(
        cls,
        training: pl.DataFrame,
        settings: ExtractionSettings,
        aliases: Mapping[str, Sequence[str]] | None = None,
        lexicon: Sequence[str] = (),
    ) -> "Reader":
        """With the records' classes and listed symptoms, but no mined phrase."""
        other_names = (name for pair in (aliases or {}).items() for name in (pair[0], *pair[1]))
        diseases = sorted({*training["label"].drop_nulls(), *other_names})
        listed, complaints = listed_names(training, lexicon), named_complaints(training)
        codes = {name: code_of(name) for name in (*lexicon, *listed)}
        return cls(settings, lexicon, listed, diseases, (), complaints, codes)

    @property
    def names(self) -> list[str]:
        return [*self.lexicon, *self.annotated]

    def code_of(self, symptom: str) -> str | None:
        return self.codes[symptom] if symptom in self.codes else code_of(symptom)

    @property
    def reads_text(self) -> pl.Expr:
        """True where findings are looked for in a record's text."""
        is_asked_for = self.settings.extractor != "auto"
        return pl.col("text").is_not_null() & (~pl.col("curated") | is_asked_for)

    def read(self, records: pl.DataFrame, cache_dir: Path, **llm_options: bool) -> pl.DataFrame:
        """The records with their findings, the `extractor` of each, and the text that a model may
        read. What a record lists comes after what its text says, and so has the last word."""
        cleaned, llm = self.clean(records), self.settings.in_use().llm
        is_read = cleaned.select(self.reads_text).to_series()
        found = self._extract(
            records.filter(is_read), cleaned["text"].filter(is_read), cache_dir, **llm_options
        )
        if not is_read.all():
            places = pl.Series(np.cumsum(is_read.to_numpy()) - 1).set(~is_read, None)
            found = found.gather(places).fill_null([])
        if records["findings"].count():
            is_replaced = is_read & (records["curated"] | (self.settings.extractor == "offline"))
            listed = pl.select(pl.when(~is_replaced).then(records["findings"])).to_series()
            found = found.list.concat(
                self.lists.read_all(listed.fill_null([]), records["curated"].any())
            )
        extractor = pl.lit(f"llm ({llm.model})" if llm else "offline")
        return cleaned.with_columns(
            found,
            self._wording(cleaned["text"]),
            extractor=pl.when(is_read).then(extractor).otherwise(pl.lit("annotations")),
        )

    def shareable(self, read: pl.DataFrame) -> pl.DataFrame:
        """A whole dataset, once read, less what a model must not keep: names in the training
        text, and rare wordings. A test record keeps the symptoms that training knows."""
        if read["curated"].any():
            return read
        training = read.filter("training")
        kept = shareable_symptoms(training, [*self.names, *self.phrases])
        if rare := len(vocabulary(training["findings"])) - len(kept):
            logger.info("for privacy, left out %d rare wordings that no lexicon has", rare)
        is_kept = (
            pl.element().struct.field("symptom").is_in(pl.Series(kept, dtype=pl.String).implode())
        )
        texts = self._anonymiser.without_names(training["text"])
        return read.with_columns(
            pl.col("findings").list.filter(is_kept),
            read["text"].clone().scatter(read["training"].arg_true(), texts),
        )

    def clean(self, records: pl.DataFrame) -> pl.DataFrame:
        """The records with the text that may be read, and its `characters_cut` as the verdict."""
        if not records["text"].count():
            return records.with_columns(characters_cut=pl.lit(0, pl.Int64))
        texts = plain_texts(records["text"]).to_list()
        kept = [text and self.verdicts.cut(text) for text in texts]
        lost = [max(len(a) - len(b), 1) if a != b else 0 for a, b in zip(texts, kept, strict=True)]
        return records.with_columns(
            text=pl.Series(
                [text and self.verdicts.without_names(text) for text in kept], dtype=pl.String
            ),
            characters_cut=pl.Series(lost, dtype=pl.Int64),
        )

    def extract(self, records: pl.DataFrame, cache_dir: Path, **llm_options: bool) -> pl.Series:
        """The findings in each record's text, all of it."""
        return self._extract(records, plain_texts(records["text"]), cache_dir, **llm_options)

    def estimate(self, records: pl.DataFrame, cache_dir: Path, cut: bool) -> str:
        """What `extract` would send, or with the verdict `cut`, what `read` would."""
        if self.settings.extractor != "llm":
            return "The config names no LLM, so no text would be sent."
        texts = _to_send(records["text"], self.clean(records)["text"]) if cut else records["text"]
        return str(self._llm(cache_dir).estimate(texts.fill_null("").to_list()))

    def _extract(
        self, records: pl.DataFrame, texts: pl.Series, cache_dir: Path, **llm_options: bool
    ) -> pl.Series:
        """`texts` are what may be read of the records' own."""
        if records.is_empty():
            return pl.Series("findings", [], FINDINGS)
        if self.settings.extractor != "llm":
            return self._offline.extract(texts)
        sent = _to_send(records["text"], texts).fill_null("").to_list()
        found = self._llm(cache_dir, **llm_options).extract(sent, records["id"].to_list())
        name = pl.field("symptom").replace({s: self.lists.name_for(s) for s in vocabulary(found)})
        named = found.list.eval(pl.element().struct.with_fields(name))
        return with_cues(named, texts, self._offline)

    @cached_property
    def lists(self) -> ListReader:
        return ListReader(self.names)

    def _wording(self, texts: pl.Series) -> pl.Series:
        return self._anonymiser.without_identifiers(texts) if texts.count() else texts

    @cached_property
    def _anonymiser(self) -> Anonymiser:
        return Anonymiser(lexicon_with(self.lexicon))

    @cached_property
    def verdicts(self) -> VerdictFilter:
        return VerdictFilter(
            self.diseases, [*self.lexicon, *self.complaints], lambda: self._offline
        )

    @cached_property
    def _offline(self) -> OfflineExtractor:
        return OfflineExtractor(self.names, self.phrases)

    def _llm(self, cache_dir: Path, **options: bool) -> "LLMExtractor":
        from spkgdiag.extraction.llm.extractor import LLMExtractor  # Slow to import.

        if self.settings.llm is None:
            raise InputError("The extractor 'llm' needs the settings in extraction.llm.")
        return LLMExtractor(self.settings.llm, cache_dir, **options)


def _to_send(originals: pl.Series, kept: pl.Series) -> pl.Series:
    """A text that loses nothing is sent as it was saved, which is how its reply is cached."""
    return originals.zip_with(plain_texts(originals) == kept, kept)


def read_lexicon(path: Path | None) -> list[str]:
    """A symptom a line."""
    from spkgdiag.records.text_files import read_text  # Prediction reads no lexicon.

    text, notes = read_text(existing(path)) if path else ("", [])
    for note in notes:
        logger.info("%s: %s", path, note)
    return list(dict.fromkeys(filter(None, map(str.strip, text.splitlines()))))
