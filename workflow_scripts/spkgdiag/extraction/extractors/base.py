"""What an extractor is: it lists the findings in a text."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, TypeVar

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.common.plugins import Registry
from spkgdiag.records.findings import flatten, vocabulary
from spkgdiag.records.schema import FINDINGS, SOURCES, STATUSES

if TYPE_CHECKING:
    from spkgdiag.extraction.preprocessor import Preprocessor


@dataclass
class Extractor:
    """A subclass has a `key` and writes `find`, or `extract` to read many texts at once. In
    training and prediction it is given texts without the doctor's verdict, and never a label.

    >>> from spkgdiag.records.schema import finding
    >>> class Capitals(Extractor):
    ...     key = "capitals"
    ...     def find(self, text):
    ...         return [finding(word.lower()) for word in text.split() if word.isupper()]
    >>> Capitals(None, None).find("a bad COUGH")[0]["symptom"]
    'cough'
    """

    preprocessor: "Preprocessor"
    cache_dir: Path
    may_send: bool = True
    must_cache: bool = True
    may_store: bool = True
    """If not, nothing of a text may be written anywhere."""

    key: ClassVar[str]
    calls_service: ClassVar[bool] = False
    """Its jobs then stay where Snakemake runs, since compute nodes often have no network."""
    mines_phrases: ClassVar[bool] = False
    reads_benchmarks: ClassVar[bool] = True
    """Whether a benchmark's text replaces its annotations."""
    replaces_lists: ClassVar[bool] = False
    """Whether any record's text replaces the symptoms that it lists."""

    @property
    def title(self) -> str:
        return self.key

    def find(self, text: str) -> Iterable[Mapping[str, str | None]]:
        raise NotImplementedError

    def extract(self, records: pl.DataFrame, texts: pl.Series) -> pl.Series:
        """`texts` are what may be read of the records' own."""
        found = pl.Series("findings", [list(self.find(text or "")) for text in texts], FINDINGS)
        stated = flatten(found)
        if not (set(stated["status"]) <= {*STATUSES} and set(stated["source"]) <= {*SOURCES}):
            raise InputError(
                f"The extractor '{self.key}' must give each finding a status of {STATUSES} and a "
                f"source of {SOURCES}."
            )
        return self.named(found)

    def estimate(self, records: pl.DataFrame, texts: pl.Series) -> str:
        """What `extract` would send to a service."""
        return "The config names no LLM, so no text would be sent."

    def named(self, found: pl.Series) -> pl.Series:
        """With each synonym under the lexicon's name for it."""
        names = {
            wording: self.preprocessor.lists.name_for(wording) for wording in vocabulary(found)
        }
        return found.list.eval(pl.element().struct.with_fields(pl.field("symptom").replace(names)))


E = TypeVar("E", bound=type[Extractor])
EXTRACTORS = Registry[type[Extractor]]("extractor", "spkgdiag.extraction.extractors")


def register_extractor(extractor: E) -> E:
    EXTRACTORS.add(extractor.key, extractor)
    return extractor
