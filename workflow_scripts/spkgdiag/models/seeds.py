"""Sharing seeds among processes, so that the number of cores changes no result."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

import numpy as np
import torch

T = TypeVar("T")


def map_stacks(
    train: Callable[[list[int]], T], seeds: Sequence[int], stack_size: int, workers: int
) -> list[T]:
    """Call `train` on even stacks of seeds, each on one thread.

    Threads don't speed up steps this small, and would change the order of sums. For the same
    reason the stacks don't depend on `workers`. `train` must not use polars, which hangs in a fork.
    """
    stacks = [each.tolist() for each in np.array_split(seeds, math.ceil(len(seeds) / stack_size))]
    torch.set_num_threads(1)
    if (workers := min(workers, len(stacks))) == 1:
        return list(map(train, stacks))
    with ProcessPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        return list(pool.map(train, stacks))
