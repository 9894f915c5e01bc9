"""Overlapping the Python of one block with the compiled code of the next."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
AHEAD = 2


def map_ahead(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """As `map`, but in threads that keep a little ahead of the reader."""
    if len(items) == 1:
        yield work(items[0])
        return
    with ThreadPoolExecutor(AHEAD) as pool:
        started = deque(pool.submit(work, item) for item in items[:AHEAD])
        for item in items[AHEAD:]:
            started.append(pool.submit(work, item))
            yield started.popleft().result()
        while started:
            yield started.popleft().result()
