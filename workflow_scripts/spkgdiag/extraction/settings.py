"""Which extractor lists a record's findings."""

from dataclasses import dataclass

from spkgdiag.extraction.llm.settings import LLMSettings


@dataclass(frozen=True)
class ExtractionSettings:
    extractor: str
    llm: LLMSettings | None

    def in_use(self) -> "ExtractionSettings":
        """Without the settings of an LLM that isn't asked, so that they make nothing stale."""
        return self if self.extractor == "llm" else ExtractionSettings(self.extractor, None)
