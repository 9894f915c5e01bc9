"""The workers. Each is a process, since a thread would wait for Python's lock behind a batch."""

import asyncio
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

from msgspec.json import decode

from spkgdiag.common.errors import InputError
from spkgdiag.server import limits
from spkgdiag.server.forking import fork_worker
from spkgdiag.server.messages import Refusal
from spkgdiag.server.outcomes import Outcome, refusal
from spkgdiag.server.source import ModelSource


class Worker:
    def __init__(self, source: ModelSource) -> None:
        self._source = source
        self._process, self._pipe = fork_worker(source)

    def run(self, job: str, *arguments: object) -> Outcome:
        """`job` names a method of `Jobs`. A process that has been killed is replaced."""
        if not self._process.is_alive():
            self._process, self._pipe = fork_worker(self._source)
        try:
            self._pipe.send((job, arguments))
            outcome: Outcome = self._pipe.recv()
        except (EOFError, OSError):
            self._process.join()
            return refusal(503, "A worker ended, perhaps for lack of memory, so try again.")
        return outcome


class Pool:
    """First come, first served, but large requests always leave a worker to the small ones."""

    def __init__(self, source: ModelSource, size: int) -> None:
        """Returns once every worker has the model open."""
        self._idle = asyncio.LifoQueue[Worker]()  # The last one used has the warmest caches.
        self._threads, self._large = ThreadPoolExecutor(size), asyncio.Semaphore(size - 1)
        self._waiting = Counter[bool]()
        for worker in [Worker(source) for _ in range(size)]:
            self.description = worker.run("describe")
            if self.description.status != 200:
                why = decode(self.description.json, type=Refusal).error
                raise InputError(self.description.log or why)
            self._idle.put_nowait(worker)

    async def run(self, job: str, *arguments: object, is_large: bool) -> Outcome:
        if self._waiting[is_large] >= (limits.WAITING_LARGE if is_large else limits.WAITING):
            return refusal(429, "Too many requests are waiting, so try again in a moment.")
        self._waiting[is_large] += 1
        try:
            async with self._large if is_large else nullcontext():
                return await self._on_a_worker(job, arguments)
        finally:
            self._waiting[is_large] -= 1

    async def _on_a_worker(self, job: str, arguments: tuple[object, ...]) -> Outcome:
        worker, loop = await self._idle.get(), asyncio.get_running_loop()
        running = loop.run_in_executor(self._threads, worker.run, job, *arguments)
        # Even if the request is cancelled, its answer must leave the pipe before the next job.
        running.add_done_callback(lambda _: self._idle.put_nowait(worker))
        return await asyncio.shield(running)
