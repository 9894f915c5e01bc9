"""Requests spread evenly, so that they stay within a rate."""

import math
import threading

from spkgdiag.common.service_settings import ServiceSettings

BYTES_PER_TOKEN = 4


def rough_tokens(utf8_bytes: int) -> int:
    """Bytes track tokens across scripts better than characters do."""
    return math.ceil(utf8_bytes / BYTES_PER_TOKEN)


class Pace:
    def __init__(self, settings: ServiceSettings) -> None:
        self._seconds_a_request = 60 / (settings.requests_per_minute or math.inf)
        self._seconds_a_token = 60 / (settings.tokens_per_minute or math.inf)
        self._next_free = -math.inf
        self._lock = threading.Lock()

    def book(self, tokens: int, now: float) -> float:
        """Take the next free moment, and give the seconds until it."""
        with self._lock:
            start = max(now, self._next_free)
            self._next_free = start + max(self._seconds_a_request, tokens * self._seconds_a_token)
        return start - now
