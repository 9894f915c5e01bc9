"""Requests sent one by one, several at a time."""

import logging
from collections.abc import Mapping
from contextlib import closing
from typing import NamedTuple

from spkgdiag.common.errors import InputError
from spkgdiag.common.progress import progress
from spkgdiag.common.service import Service
from spkgdiag.common.service_errors import RejectedError
from spkgdiag.extraction.llm.cache import ReplyCache
from spkgdiag.extraction.llm.prompt import request_body
from spkgdiag.extraction.llm.replies import Reply, read_completion
from spkgdiag.extraction.llm.settings import SECTION, LLMSettings

REPLIES_PER_PACK = 1000
FAILURES_THAT_SHOW_A_WRONG_SET_UP = 25

logger = logging.getLogger(__name__)


class _Outcome(NamedTuple):
    key: str
    retries: int
    fault: str | None


class DirectSender:
    def __init__(self, service: Service, settings: LLMSettings, cache: ReplyCache) -> None:
        self.service, self.settings, self.cache = service, settings, cache

    def send(self, parts: Mapping[str, str], has_worked: bool) -> dict[str, str]:
        """Fill the cache, and give the fault of each part that got no usable reply."""
        faults, retried = {}, 0
        with closing(self.service.each(self._ask, parts.items())) as outcomes:
            for done, outcome in enumerate(progress(outcomes, len(parts), "requests"), start=1):
                retried += outcome.retries > 0
                if outcome.fault:
                    faults[outcome.key] = outcome.fault
                if len(faults) == done == FAILURES_THAT_SHOW_A_WRONG_SET_UP and not has_worked:
                    raise InputError(
                        f"The model's first {done} replies were all unusable ({outcome.fault}). "
                        f"Check {SECTION}.model and its options: it must support JSON schemas."
                    )
                if done % REPLIES_PER_PACK == 0:
                    self.cache.pack()
        self.cache.pack()
        logger.info("%d requests sent, %d retried, %d failed", len(parts), retried, len(faults))
        return faults

    def _ask(self, part: tuple[str, str]) -> _Outcome:
        key, text = part
        body = request_body(text, self.settings)
        for retries in range(self.settings.retries + 1):
            try:
                reply = read_completion(self.service.post("/chat/completions", body))
            except RejectedError as error:
                return _Outcome(key, retries, f"rejected: {error.reason}")
            if isinstance(reply, Reply):
                self.cache.add({key: reply})  # Here, so that an interrupt loses no paid reply.
                return _Outcome(key, retries, None)
        return _Outcome(key, retries, str(reply))
