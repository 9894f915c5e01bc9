"""Sweeping the libraries for cycles is a fifth of their import, and it finds none."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def rare_sweeps() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
