"""The offline extractor."""

from collections.abc import Iterable, Sequence

import polars as pl

from spkgdiag.extraction.lexicon import Lexicon
from spkgdiag.extraction.offline.consultation import Consultation
from spkgdiag.extraction.offline.scanner import Scanner
from spkgdiag.extraction.turns import split_turns
from spkgdiag.records.schema import FINDINGS


class OfflineExtractor:
    def __init__(self, names: Sequence[str] = (), phrases: Sequence[str] = ()) -> None:
        """Given `names` and mined `phrases` are its whole state."""
        self._lexicon = Lexicon(names)
        self._scanner = Scanner(self._lexicon, phrases)

    def extract(self, texts: Iterable[str | None]) -> pl.Series:
        """One finding for each symptom of a record, with its final status."""
        return pl.Series("findings", [self._read(text or "") for text in texts], FINDINGS)

    def _read(self, text: str) -> list[dict[str, str | None]]:
        consultation = Consultation(self._lexicon, self._scanner)
        for turn in split_turns(text):
            consultation.hear(text[turn.start : turn.end], turn.speaker == "doctor")
        return consultation.findings()
