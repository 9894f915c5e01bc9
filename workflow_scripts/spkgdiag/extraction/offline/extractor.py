"""The offline extractor."""

from collections.abc import Iterable, Sequence

import polars as pl

from spkgdiag.extraction.lexicon import lexicon_with
from spkgdiag.extraction.offline.carer import cared_for
from spkgdiag.extraction.offline.dialogue import Dialogue
from spkgdiag.extraction.offline.passages import Passage, split_passages
from spkgdiag.extraction.offline.scanner import Scanner
from spkgdiag.extraction.words import Words
from spkgdiag.records.findings import regroup
from spkgdiag.records.schema import FINDINGS, Source, Status, finding

Row = tuple[str, Status, Source, str, str | None]
"""The fields of a finding, in order."""


class OfflineExtractor:
    def __init__(self, names: Sequence[str] = (), phrases: Sequence[str] = ()) -> None:
        """Given `names` and mined `phrases` are its whole state."""
        self.lexicon, self.phrases = lexicon_with(names), frozenset(phrases)
        self.scanner = Scanner(self.lexicon, phrases)

    def extract(self, texts: Iterable[str | None]) -> pl.Series:
        """One finding for each symptom of a record, with its final status. The texts are plain,
        as `markup.py` leaves them."""
        return _as_series([self.read(text or "") for text in texts])

    def read(self, text: str) -> list[Row]:
        dialogue = self.follow(split_passages(text))
        return [
            (name, said.status, dialogue.sources[name], said.quote, said.cue)
            for name, said in dialogue.statements.items()
        ]

    def follow(self, passages: Sequence[Passage]) -> Dialogue:
        """A second time if the patient turns out to be someone whom the speaker cares for."""
        heard = self.follow_once(passages)
        complaints = heard.context.complaints
        if heard.context.patient == "me" and complaints["child"] > complaints["me"]:
            return self.follow_once(passages, patient="child")
        if heard.opens_with_relative and (relative := cared_for(passages, self.scanner)):
            return self.follow_once(passages, relative)
        return heard

    def follow_once(
        self, passages: Sequence[Passage], relative: Words = (), patient: str | None = None
    ) -> Dialogue:
        dialogue = Dialogue(self.lexicon, self.scanner, relative, patient)
        for passage in passages:
            dialogue.hear(passage)
        return dialogue


def _as_series(records: list[list[Row]]) -> pl.Series:
    """Built from flat columns, which polars takes far faster than nested lists."""
    rows = [row for record in records for row in record]
    if not rows or len(records) == 1:
        named = [[dict(zip(finding(""), row, strict=True)) for row in own] for own in records]
        return pl.Series("findings", named, FINDINGS)
    columns = dict(zip(finding(""), zip(*rows, strict=True), strict=True))
    owners = [number for number, record in enumerate(records) for _ in record]
    return regroup(pl.DataFrame({**columns, "record": owners}), len(records))
