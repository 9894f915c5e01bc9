"""From records to what models are given: text without the verdict, and findings."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from spkgdiag.common.frames import with_series
from spkgdiag.extraction.anonymity import Anonymiser
from spkgdiag.extraction.extractors.base import EXTRACTORS, Extractor
from spkgdiag.extraction.lexicon import code_of, is_symptom, lexicon_with
from spkgdiag.extraction.listed import ListReader, listed_names
from spkgdiag.extraction.markup import plain_texts
from spkgdiag.extraction.offline.extractor import OfflineExtractor
from spkgdiag.extraction.offline.mining import mine_phrases
from spkgdiag.extraction.rarity import shareable_symptoms
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.extraction.verdict.complaints import named_complaints
from spkgdiag.extraction.verdict.filter import VerdictFilter
from spkgdiag.records.findings import count_present, vocabulary, with_only
from spkgdiag.records.history import with_earlier_findings
from spkgdiag.records.schema import FINDINGS, LABELS
from spkgdiag.records.sources import existing

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Preprocessor:
    """All that extraction learns from training records. Prediction reads with the same one.

    >>> from spkgdiag.records.schema import record_table
    >>> visit = record_table([{"text": "Patient: No fever.\\nDoctor: It's gout.", "label": "Gout"}])
    >>> fitted = Preprocessor.fit(visit, ExtractionSettings("auto", None))
    >>> read = fitted.transform(visit, Path("cache")).row(0, named=True)
    >>> read["text"], [(found["symptom"], found["status"]) for found in read["findings"]]
    ('Patient: No fever.', [('fever', 'absent')])
    """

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
        training: pl.DataFrame,
        settings: ExtractionSettings,
        aliases: Mapping[str, Sequence[str]] | None = None,
        lexicon: Sequence[str] = (),
    ) -> "Preprocessor":
        known = cls.knowing(training, settings, aliases, lexicon)
        if not known._extractor.mines_phrases:
            return known
        unread = known.clean(training.filter(known.reads_text))
        texts = known._anonymiser.without_names(known._wording(unread["text"]))
        phrases = mine_phrases(texts.to_list(), unread["group"].to_list(), known.names)
        return replace(known, phrases=phrases)

    @classmethod
    def knowing(
        cls,
        training: pl.DataFrame,
        settings: ExtractionSettings,
        aliases: Mapping[str, Sequence[str]] | None = None,
        lexicon: Sequence[str] = (),
    ) -> "Preprocessor":
        """With the records' classes and listed symptoms, but no mined phrase."""
        other_names = (name for pair in (aliases or {}).items() for name in (pair[0], *pair[1]))
        labels = (training[kind].explode().drop_nulls().unique() for kind in LABELS)
        diseases = sorted({*other_names}.union(*labels))
        listed, complaints = listed_names(training, lexicon), named_complaints(training)
        codes = {name: code_of(name) for name in (*lexicon, *listed)}
        return cls(settings, lexicon, listed, diseases, (), complaints, codes)

    @property
    def names(self) -> list[str]:
        return [*self.lexicon, *self.annotated]

    def code_of(self, symptom: str) -> str | None:
        return self.codes[symptom] if symptom in self.codes else code_of(symptom)

    @cached_property
    def mined(self) -> frozenset[str]:
        """The `phrases` that are no symptom. An older model may have mined one that now is."""
        return frozenset(phrase for phrase in self.phrases if not is_symptom(phrase))

    @property
    def calls_service(self) -> bool:
        return self._extractor.calls_service

    @property
    def reads_text(self) -> pl.Expr:
        """True where findings are looked for in a record's text."""
        return pl.col("text").is_not_null() & (
            ~pl.col("curated") | self._extractor.reads_benchmarks
        )

    def transform(self, records: pl.DataFrame, cache_dir: Path, **options: bool) -> pl.DataFrame:
        """The records with their findings, the `extractor` of each, and the text that a model may
        read. What a record lists comes after what its text says, and so has the last word."""
        cleaned, extractor = self.clean(records), self._extractor(self, cache_dir, **options)
        is_read = cleaned.select(self.reads_text).to_series()
        found = pl.Series("findings", [], FINDINGS)
        if is_read.any():
            found = extractor.extract(records.filter(is_read), cleaned["text"].filter(is_read))
        if not is_read.all():
            places = pl.Series(np.cumsum(is_read.to_numpy()) - 1).set(~is_read, None)
            found = found.gather(places).fill_null([])
        if records["findings"].count():
            is_replaced = is_read & (records["curated"] | extractor.replaces_lists)
            listed = pl.select(pl.when(~is_replaced).then(records["findings"])).to_series()
            found = found.list.concat(
                self.lists.read_all(listed.fill_null([]), records["curated"].any())
            )
        read = with_series(
            cleaned,
            findings=found,
            text=self._wording(cleaned["text"]),
            extractor=pl.Series(["annotations", extractor.title]).gather(is_read.cast(pl.UInt32)),
            unshared=pl.Series(np.zeros(len(records), np.int64)),
        )
        return with_earlier_findings(read)

    def shareable(self, training: pl.DataFrame) -> pl.DataFrame:
        """Transformed training records, less what a model must not keep: names in the text, and
        rare wordings. `unshared` counts the present symptoms that each record loses."""
        training = training.with_columns(text=self._anonymiser.without_names(training["text"]))
        if training["curated"].all():
            return training
        kept = shareable_symptoms(training, [*self.names, *self.phrases])
        if rare := len(vocabulary(training["findings"])) - len(kept):
            logger.info("for privacy, left out %d rare wordings that no lexicon has", rare)
        shared = with_only(training, kept)
        unshared = count_present(training["findings"]) - count_present(shared["findings"])
        return with_earlier_findings(shared.with_columns(unshared=unshared))

    def with_shareable_training(self, read: pl.DataFrame) -> pl.DataFrame:
        """A whole dataset: its training records made `shareable`, then the others as they are."""
        return pl.concat(
            [self.shareable(read.filter("training")), read.filter(~pl.col("training"))]
        )

    def clean(self, records: pl.DataFrame) -> pl.DataFrame:
        """The records with the text that may be read, and its `characters_cut` as the verdict."""
        if not records["text"].count():
            return records.with_columns(characters_cut=pl.lit(0, pl.Int64))
        texts = plain_texts(records["text"]).to_list()
        kept = [text and self.verdicts.cut(text) for text in texts]
        lost = [max(len(a) - len(b), 1) if a != b else 0 for a, b in zip(texts, kept, strict=True)]
        return with_series(
            records,
            text=pl.Series(
                [text and self.verdicts.without_names(text) for text in kept], dtype=pl.String
            ),
            characters_cut=pl.Series(lost, dtype=pl.Int64),
        )

    def extract(self, records: pl.DataFrame, cache_dir: Path) -> pl.Series:
        """The findings in each record's text, all of it."""
        return self._extractor(self, cache_dir).extract(records, plain_texts(records["text"]))

    def estimate(self, records: pl.DataFrame, cache_dir: Path, cut: bool) -> str:
        """What `extract` would send, or with the verdict `cut`, what `transform` would."""
        texts = self.clean(records)["text"] if cut else plain_texts(records["text"])
        return self._extractor(self, cache_dir).estimate(records, texts)

    def __getstate__(self) -> dict[str, Any]:
        """Without the compiled word lists, which can't be pickled."""
        return {part.name: getattr(self, part.name) for part in fields(self)}

    @property
    def _extractor(self) -> type[Extractor]:
        return EXTRACTORS.named(self.settings.extractor)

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
        return VerdictFilter(self.diseases, [*self.lexicon, *self.complaints], lambda: self.rules)

    @cached_property
    def rules(self) -> OfflineExtractor:
        return OfflineExtractor(self.names, self.phrases)


def read_lexicon(path: Path | None) -> list[str]:
    """A symptom a line."""
    from spkgdiag.records.text_files import read_text  # Prediction reads no lexicon.

    text, notes = read_text(existing(path)) if path else ("", [])
    for note in notes:
        logger.info("%s: %s", path, note)
    return list(dict.fromkeys(filter(None, map(str.strip, text.splitlines()))))
