"""Progress as log lines, which stay readable when jobs run side by side."""

import logging
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
SECONDS_BETWEEN_LINES = 10

logger = logging.getLogger(__name__)


def progress(items: Iterable[T], total: int, unit: str) -> Iterator[T]:
    started = reported = time.monotonic()
    for done, item in enumerate(items, start=1):
        yield item
        now = time.monotonic()
        if done == 1:  # The first item also pays for loading and compiling.
            started = reported = now
        elif now - reported >= SECONDS_BETWEEN_LINES and done < total:
            left = (now - started) / (done - 1) * (total - done)
            logger.info("%d of %d %s, about %.0f s left", done, total, unit, left)
            reported = now
