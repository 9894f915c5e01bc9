"""Sharing work among processes, so that the number of cores changes no result."""

import multiprocessing
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

import torch

T = TypeVar("T")
R = TypeVar("R")
_inherited: list[Callable[[Any], Any]] = []


def map_on_one_thread_each(work: Callable[[T], R], items: Sequence[T], workers: int) -> list[R]:
    """Threads don't speed up steps this small, and would change the order of sums. A fork shares
    the memory that `work` holds. It must not use polars, which hangs there."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        if (workers := min(workers, len(items))) == 1:
            return list(map(work, items))
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
        with ProcessPoolExecutor(workers, context, _inherit, (work,)) as pool:
            return list(pool.map(_work_on, items))
    finally:
        torch.set_num_threads(threads)


def _inherit(work: Callable[[Any], Any]) -> None:
    torch.set_num_threads(1)
    _inherited.append(work)


def _work_on(item: Any) -> Any:
    return _inherited[-1](item)
