"""Findings from a chat model, each backed by a quote, and each text paid for once."""

import json
import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.common.service_pace import rough_tokens
from spkgdiag.extraction.llm.cache import ReadOnlyCache, ReplyCache, digest
from spkgdiag.extraction.llm.faults import NO_REPLY, Fault, name_failures
from spkgdiag.extraction.llm.parts import split_text
from spkgdiag.extraction.llm.plan import Plan
from spkgdiag.extraction.llm.prompt import check_askable, request_body
from spkgdiag.extraction.llm.quotes import QuoteFinder
from spkgdiag.extraction.llm.replies import Reply
from spkgdiag.extraction.llm.settings import SECTION, LLMSettings, NotCachedError
from spkgdiag.extraction.llm.tickets import Tickets
from spkgdiag.records.schema import FINDINGS, finding

ROUGH_TOKENS_PER_REPLY = 200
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
    """Unless it `may_send`, it contacts no server. Unless it `must_cache`, it needs no disk.
    Unless it `may_store`, it leaves no file, here or as a batch with the provider."""

    def __init__(
        self,
        settings: LLMSettings,
        cache_dir: Path,
        may_send: bool = True,
        must_cache: bool = True,
        may_store: bool = True,
    ) -> None:
        check_askable(settings)
        self.settings = settings if may_store else replace(settings, batch=False)
        self.may_send = may_send
        kind = ReplyCache if may_store else ReadOnlyCache
        self.cache = kind(cache_dir, request_body("", settings), must_cache)

    def estimate(self, texts: Sequence[str]) -> Estimate:
        """What `extract` would spend. Sends nothing and needs no key."""
        plan = self._plan(self._split(texts)[0])
        frame = len(json.dumps(request_body("", self.settings), ensure_ascii=False).encode())
        sizes = [frame + len(text.encode()) for text in plan.to_send.values()]
        output_tokens = len(sizes) * ROUGH_TOKENS_PER_REPLY
        return Estimate(len(sizes), plan.cached_requests, rough_tokens(sum(sizes)), output_tokens)

    def extract(self, texts: Sequence[str], names: Sequence[str]) -> pl.Series:
        """Each text's findings. `names` identify the records that get no usable reply."""
        parts, keys = self._split(texts)
        plan, faults = self._plan(parts), {}
        if self.may_send and self._has_work(parts, plan):
            faults = self._send(parts, plan)
            plan = self._plan(parts)
            self.cache.add(plan.joined)
        failed = [
            (name, next((faults[p] for p in lacking if p in faults), NO_REPLY))
            for name, own in zip(names, keys, strict=True)
            if (
                lacking := [p for key in own for p in plan.pieces.get(key, ()) if p in plan.to_send]
            )
        ]
        if failed and not self.may_send:
            raise NotCachedError(f"The cache has no reply for {len(failed)} of the records.")
        if failed:
            raise InputError(name_failures(failed))
        return _findings(texts, [[plan.replies[key] for key in own] for own in keys])

    def _split(self, texts: Sequence[str]) -> tuple[dict[str, str], list[list[str]]]:
        """The distinct parts by key, and each text's keys."""
        parts: dict[str, str] = {}
        keys = []
        for text in texts:
            own = split_text(text or "", self.settings.max_characters)
            keys.append([digest(part) for part in own])
            parts.update(zip(keys[-1], own, strict=True))
        return parts, keys

    def _plan(self, parts: Mapping[str, str]) -> Plan:
        return Plan(parts, self.settings, self.cache)

    def _tickets(self, parts: Mapping[str, str], plan: Plan) -> list[Path]:
        keys = set(parts).union(*plan.pieces.values())
        return Tickets(self.cache, self.settings.base_url).covering(keys)

    def _has_work(self, parts: Mapping[str, str], plan: Plan) -> bool:
        logger.info("%d requests cached, %d to send", plan.cached_requests, len(plan.to_send))
        has_open_batch = bool(self._tickets(parts, plan))
        if has_open_batch and not self.settings.batch:
            logger.warning("a batch may still be open; set %s.batch to true to end it", SECTION)
        return bool(plan.to_send) or (has_open_batch and self.settings.batch)

    def _send(self, parts: Mapping[str, str], plan: Plan) -> dict[str, Fault]:
        # These import `openai`, which is slow, and which a full cache hit doesn't need.
        from spkgdiag.common.service import Service
        from spkgdiag.extraction.llm.batch import BatchSender
        from spkgdiag.extraction.llm.direct import DirectSender

        with Service(self.settings, SECTION) as service:
            self.cache.check_writable()
            if not self.settings.batch:
                direct = DirectSender(service, self.settings, self.cache)
                return direct.send(plan.to_send, has_worked=plan.cached_requests > 0)
            batches = BatchSender(service, self.settings, self.cache)
            if tickets := self._tickets(parts, plan):
                batches.resume(tickets)
                plan = self._plan(parts)  # An open batch may hold whole parts.
            return batches.send(plan.to_send)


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
