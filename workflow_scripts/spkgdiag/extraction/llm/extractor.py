"""Findings from a chat model, each backed by a quote, and each text paid for once."""

import json
import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.common.service_pace import rough_tokens
from spkgdiag.extraction.llm.cache import ReplyCache, digest
from spkgdiag.extraction.llm.parts import split_text
from spkgdiag.extraction.llm.prompt import check_askable, request_body
from spkgdiag.extraction.llm.quotes import QuoteFinder
from spkgdiag.extraction.llm.replies import Reply
from spkgdiag.extraction.llm.settings import SECTION, LLMSettings
from spkgdiag.extraction.llm.tickets import Tickets
from spkgdiag.records.schema import FINDINGS, finding

ROUGH_TOKENS_PER_REPLY = 200
RECORDS_NAMED = 10
RECORDS_PER_CHUNK = 10_000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Estimate:
    requests: int
    """Still to be sent. The tokens are for these alone."""
    cached_requests: int
    input_tokens: int
    output_tokens: int

    def __str__(self) -> str:
        return (
            f"{self.requests:,} requests to send ({self.cached_requests:,} more are cached), with "
            f"about {self.input_tokens:,} input and {self.output_tokens:,} output tokens"
        )


class LLMExtractor:
    def __init__(self, settings: LLMSettings, cache_dir: Path) -> None:
        check_askable(settings)
        self.settings = settings
        self.cache = ReplyCache(cache_dir, request_body("", settings))

    def estimate(self, texts: Sequence[str]) -> Estimate:
        """What `extract` would spend. Sends nothing and needs no key."""
        parts, _ = self._plan(texts)
        cached = self.cache.get(parts.keys())
        frame = len(json.dumps(request_body("", self.settings), ensure_ascii=False).encode())
        sizes = [frame + len(text.encode()) for key, text in parts.items() if key not in cached]
        output_tokens = len(sizes) * ROUGH_TOKENS_PER_REPLY
        return Estimate(len(sizes), len(cached), rough_tokens(sum(sizes)), output_tokens)

    def extract(self, texts: Sequence[str], names: Sequence[str]) -> pl.Series:
        """Each text's findings. `names` identify the records that get no usable reply."""
        parts, keys = self._plan(texts)
        replies = self.cache.get(parts.keys())
        logger.info("%d requests cached, %d to send", len(replies), len(parts) - len(replies))
        faults = self._send(parts, replies)
        if len(replies) < len(parts):
            replies = self.cache.get(parts.keys())
        failed = [
            f"{name} ({faults.get(unanswered[0], 'no reply')})"
            for name, own in zip(names, keys, strict=True)
            if (unanswered := [key for key in own if key not in replies])
        ]
        if failed:
            raise InputError(_name_failures(failed))
        return _findings(texts, [[replies[key] for key in own] for own in keys])

    def _plan(self, texts: Sequence[str]) -> tuple[dict[str, str], list[list[str]]]:
        """The distinct parts by key, and each text's keys."""
        parts: dict[str, str] = {}
        keys = []
        for text in texts:
            own = split_text(text or "", self.settings.max_characters)
            keys.append([digest(part) for part in own])
            parts.update(zip(keys[-1], own, strict=True))
        return parts, keys

    def _send(self, parts: Mapping[str, str], cached: Mapping[str, str]) -> dict[str, str]:
        missing = {key: text for key, text in parts.items() if key not in cached}
        open_batches = Tickets(self.cache, self.settings.base_url).covering(parts.keys())
        if open_batches and not self.settings.batch:
            logger.warning("a batch may still be open; set %s.batch to true to end it", SECTION)
        if not missing and not (open_batches and self.settings.batch):
            return {}
        # These import `openai`, which is slow, and which a full cache hit doesn't need.
        from spkgdiag.common.service import Service
        from spkgdiag.extraction.llm.batch import BatchSender
        from spkgdiag.extraction.llm.direct import DirectSender

        with Service(self.settings, SECTION) as service:
            if self.settings.batch:
                return BatchSender(service, self.settings, self.cache).send(parts)
            return DirectSender(service, self.settings, self.cache).send(missing, bool(cached))


def _name_failures(failed: Sequence[str]) -> str:
    more = f" and {len(failed) - RECORDS_NAMED} more" if len(failed) > RECORDS_NAMED else ""
    return (
        f"The model gave no usable reply for {len(failed)} of the records: "
        f"{', '.join(failed[:RECORDS_NAMED])}{more}. The rest are cached. Run again to retry "
        f"these, lower {SECTION}.max_characters if they are too long, or remove them."
    )


def _findings(texts: Sequence[str], replies: Sequence[Sequence[str]]) -> pl.Series:
    tally = Counter[str]()
    rows = (_grounded(text, own, tally) for text, own in zip(texts, replies, strict=True))
    findings = pl.Series("findings", [], FINDINGS)
    while chunk := list(islice(rows, RECORDS_PER_CHUNK)):  # As dicts, all would take gigabytes.
        findings.append(pl.Series("findings", chunk, FINDINGS))
    logger.info(
        "%d findings kept; dropped %d whose quote is not in the text and %d with no name",
        *(tally[fate] for fate in ("kept", "unquoted", "nameless")),
    )
    return findings.rechunk()


def _grounded(
    text: str, replies: Sequence[str], tally: Counter[str]
) -> list[dict[str, str | None]]:
    finder, kept = QuoteFinder(text), []
    for claim in (c for reply in replies for c in Reply.model_validate_json(reply).findings):
        symptom, quote = " ".join(claim.symptom.split()), finder.find(claim.quote)
        tally["nameless" if not symptom else "kept" if quote else "unquoted"] += 1
        if symptom and quote:
            kept.append(finding(symptom, claim.status, claim.source, quote))
    return kept
