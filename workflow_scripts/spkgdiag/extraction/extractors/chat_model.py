"""Extraction by the chat model that the config names, through the client in `llm/`."""

from typing import TYPE_CHECKING

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.extraction.extractors.base import Extractor, register_extractor
from spkgdiag.extraction.llm.settings import LLMSettings

if TYPE_CHECKING:
    from spkgdiag.extraction.llm.extractor import LLMExtractor


@register_extractor
class ChatModel(Extractor):
    key, calls_service = "llm", True

    @property
    def title(self) -> str:
        return f"llm ({self._settings.model})"

    def extract(self, records: pl.DataFrame, texts: pl.Series) -> pl.Series:
        from spkgdiag.extraction.llm.cues import with_cues

        found = self._client().extract(_to_send(records, texts), records["id"].to_list())
        return with_cues(self.named(found), texts, self.preprocessor.rules)

    def estimate(self, records: pl.DataFrame, texts: pl.Series) -> str:
        return str(self._client().estimate(_to_send(records, texts)))

    @property
    def _settings(self) -> LLMSettings:
        if self.preprocessor.settings.llm is None:
            raise InputError("The extractor 'llm' needs the settings in extraction.llm.")
        return self.preprocessor.settings.llm

    def _client(self) -> "LLMExtractor":
        from spkgdiag.extraction.llm.extractor import LLMExtractor  # Slow to import.

        allowed = self.may_send, self.must_cache, self.may_store
        return LLMExtractor(self._settings, self.cache_dir, *allowed)


def _to_send(records: pl.DataFrame, kept: pl.Series) -> list[str]:
    """A text that loses nothing is sent as it was saved, which is how its reply is cached."""
    from spkgdiag.extraction.markup import plain_texts

    originals = records["text"]
    return originals.zip_with(plain_texts(originals) == kept, kept).fill_null("").to_list()
