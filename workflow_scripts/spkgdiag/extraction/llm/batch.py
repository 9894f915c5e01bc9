"""Requests sent through the Batch API, in a way that resumes after a restart."""

import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import openai
from openai.types import Batch

from spkgdiag.common.errors import InputError
from spkgdiag.common.service import Service
from spkgdiag.common.service_errors import RERUN, codes
from spkgdiag.extraction.llm.batch_files import ENDPOINT, input_files, read_results
from spkgdiag.extraction.llm.cache import ReplyCache
from spkgdiag.extraction.llm.replies import Reply
from spkgdiag.extraction.llm.settings import SECTION, LLMSettings
from spkgdiag.extraction.llm.tickets import Tickets, discard_if_abandoned

STOPPED = ("failed", "cancelled")
ENDED = ("completed", "expired", *STOPPED)

logger = logging.getLogger(__name__)


class BatchSender:
    def __init__(self, service: Service, settings: LLMSettings, cache: ReplyCache) -> None:
        self.service, self.client = service, service.client
        self.settings, self.cache = settings, cache
        self.tickets = Tickets(cache, settings.base_url)

    def send(self, parts: Mapping[str, str]) -> dict[str, str]:
        """Fill the cache, and give the last fault of each part that had one."""
        with self.service.explaining():
            faults = self._finish(self._resumed(self.tickets.covering(parts.keys())))
            for _ in range(self.settings.retries + 1):
                cached = self.cache.get(parts.keys())
                missing = {key: text for key, text in parts.items() if key not in cached}
                if not missing:
                    break
                retried = len(missing.keys() & faults.keys())
                logger.info("%d requests go into batches, %d retried", len(missing), retried)
                files = input_files(missing, self.settings)
                faults |= self._finish(dict(self._submit(lines) for lines in files))
        return faults

    def _submit(self, lines: Mapping[str, bytes]) -> tuple[Path, Batch]:
        ticket = self.tickets.issue(lines)
        upload = (ticket.name, b"".join(lines.values()))
        try:
            # A retry after a lost answer would leave a copy that no ticket leads to.
            file = self._once.files.create(file=upload, purpose="batch")
        except openai.APIStatusError as error:
            if error.status_code not in (404, 405, 501):
                raise
            ticket.unlink()
            raise InputError(
                f"The server at {self.settings.base_url} has no Batch API. "
                f"Set {SECTION}.batch to false."
            ) from None
        return ticket, self._create(ticket, file.id)

    def _create(self, ticket: Path, file_id: str) -> Batch:
        try:
            # A retry after a lost answer would be paid for twice.
            return self._once.batches.create(
                input_file_id=file_id, endpoint=ENDPOINT, completion_window="24h"
            )
        except openai.APIStatusError as error:
            if error.status_code < 500:  # Otherwise the batch may exist, and the rerun finds it.
                self._remove(ticket, file_id)
            raise

    @property
    def _once(self) -> openai.OpenAI:
        return self.client.with_options(max_retries=0)

    def _resumed(self, tickets: list[Path]) -> dict[Path, Batch]:
        if not tickets:
            return {}
        uploads = {file.filename: file.id for file in self.client.files.list(purpose="batch")}
        batches = {}
        for ticket in tickets:
            if file_id := uploads.get(ticket.name):
                begun = (b for b in self.client.batches.list() if b.input_file_id == file_id)
                batches[ticket] = next(begun, None) or self._create(ticket, file_id)
                logger.info("resuming batch %s", batches[ticket].id)
            else:
                discard_if_abandoned(ticket)
        return batches

    def _finish(self, batches: Mapping[Path, Batch]) -> dict[str, str]:
        faults: dict[str, str] = {}
        stopped = None
        for ticket, begun in batches.items():
            batch = self._await_end(begun)
            faults |= self._collect(batch)
            self._remove(ticket, batch.output_file_id, batch.error_file_id, batch.input_file_id)
            stopped = batch if batch.status in STOPPED else stopped
        if stopped:
            errors = (stopped.errors and stopped.errors.data) or []
            why = [code for error in errors[:1] for code in codes(dict(error), self.service.key)]
            raise InputError(
                f"The batch {stopped.id} ended early ({', '.join([stopped.status, *why])}). "
                f"Look it up at the provider, or set {SECTION}.batch to false, and {RERUN}"
            )
        return faults

    def _await_end(self, batch: Batch) -> Batch:
        reported = None
        while batch.status not in ENDED:
            counts = batch.request_counts
            state = batch.status + (f", {counts.completed} of {counts.total}" if counts else "")
            if state != reported:
                logger.info("batch %s: %s", batch.id, reported := state)
            time.sleep(self.settings.batch_poll_seconds)
            batch = self.client.batches.retrieve(batch.id)
        return batch

    def _collect(self, batch: Batch) -> dict[str, str]:
        results: dict[str, Reply | str] = {}
        for file_id in filter(None, (batch.error_file_id, batch.output_file_id)):
            with suppress(openai.NotFoundError):  # Another job has cached and deleted it.
                results.update(read_results(self.client.files.content(file_id).content))
        self.cache.add({key: reply for key, reply in results.items() if isinstance(reply, Reply)})
        return {key: fault for key, fault in results.items() if isinstance(fault, str)}

    def _remove(self, ticket: Path, *file_ids: str | None) -> None:
        """Give the input file last: the ticket leads to the others through it."""
        for file_id in filter(None, file_ids):
            with suppress(openai.NotFoundError):
                self.client.files.delete(file_id)
        ticket.unlink(missing_ok=True)
