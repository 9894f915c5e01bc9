"""Paid replies, kept on disk and shared by jobs that run side by side."""

import errno
import hashlib
import json
import logging
import time
import uuid
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

from spkgdiag.common.errors import InputError
from spkgdiag.common.files import writing
from spkgdiag.extraction.llm.replies import Reply

FORMAT = "v1"
LOOSE_FILES_WORTH_PACKING = 100
REPLIES_IN_MEMORY = 100

logger = logging.getLogger(__name__)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def files_in(folder: Path, pattern: str) -> list[Path]:
    with suppress(PermissionError):  # Someone else's cache, closed to us.
        return sorted(folder.glob(pattern))
    return []


class ReplyCache:
    """A folder for each prompt, model and set of options, of files that are written once.

    A line is the text's digest, a checksum and the reply as JSON, between tabs. A reply goes
    at once into a file in `loose/`, and later, with many others, into one in `packs/`.
    Unless it `must_write`, replies that can't be written are held in memory.
    """

    def __init__(self, cache_dir: Path, request: Mapping[str, Any], must_write: bool) -> None:
        self.folder = cache_dir / "llm" / FORMAT / digest(json.dumps(request, sort_keys=True))
        self._must_write = must_write
        self._unwritten: dict[str, str] = {}

    def check_writable(self) -> None:
        """So that nothing is paid for and then lost."""
        for kind in ("loose", "packs"):
            probe = self.folder / kind / f"{uuid.uuid4().hex}.probe"
            with self.changing():
                with writing(probe) as draft:
                    draft.write_text(FORMAT)
                probe.unlink()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """For any change in the folder. One that fails ends the block, and perhaps the job."""
        try:
            yield
        except (OSError, InputError) as error:
            if self._must_write:
                why = getattr(error.__cause__ or error, "strerror", error)
                raise InputError(
                    f"The model's replies can't be saved in {self.folder} ({why}). "
                    "Set cache_dir to a folder that you can write to, with room."
                ) from error

    def get(self, keys: Collection[str]) -> dict[str, str]:
        """Replies as JSON, which takes far less memory. Of two for one key, the older."""
        # Loose files first: one that another job packs meanwhile is then seen in its pack.
        loose = list(_entries(self._files("loose"), keys))
        found = {key: reply for key, reply in self._unwritten.items() if key in keys}
        for key, reply in [*_entries(self._files("packs"), keys), *loose]:
            found.setdefault(key, reply)
        return found

    def add(self, replies: Mapping[str, Reply]) -> None:
        entries = [(key, reply.model_dump_json()) for key, reply in replies.items()]
        with self.changing():
            self._write("loose" if len(entries) == 1 else "packs", entries)
            return
        self._unwritten.update(entries)

    def pack(self) -> None:
        """Many small files are slow on a network file system, and count against quotas."""
        loose = self._files("loose")
        if len(loose) >= LOOSE_FILES_WORTH_PACKING:
            with self.changing():
                self._write("packs", list(_entries(loose)))
                for path in loose:
                    path.unlink(missing_ok=True)

    def _files(self, kind: str) -> list[Path]:
        return files_in(self.folder / kind, "*.tsv")

    def _write(self, kind: str, entries: list[tuple[str, str]]) -> None:
        if entries:
            lines = (f"{key}\t{digest(key + reply)}\t{reply}\n" for key, reply in entries)
            with writing(self.folder / kind / f"{time.time_ns()}-{uuid.uuid4().hex}.tsv") as draft:
                draft.write_bytes("".join(lines).encode())


class ReadOnlyCache(ReplyCache):
    """Writes nothing. The process holds its latest replies, so that a text whose findings are
    being corrected is not paid for at each step."""

    _held: ClassVar[dict[Path, dict[str, str]]] = {}

    def __init__(self, cache_dir: Path, request: Mapping[str, Any], must_write: bool) -> None:
        super().__init__(cache_dir, request, must_write)
        latest = list(self._held.get(self.folder, {}).items())[-REPLIES_IN_MEMORY:]
        self._held[self.folder] = self._unwritten = dict(latest)

    def check_writable(self) -> None:
        pass

    def pack(self) -> None:
        pass

    def _write(self, kind: str, entries: list[tuple[str, str]]) -> None:
        self._unwritten.update(entries)


def _entries(
    paths: Iterable[Path], keys: Collection[str] | None = None
) -> Iterator[tuple[str, str]]:
    for path in paths:
        for line in _lines(path):
            key, _, rest = line.partition("\t")
            if keys is None or key in keys:
                checksum, _, reply = rest.partition("\t")
                if checksum == digest(key + reply):
                    yield key, reply
                else:
                    logger.warning("ignoring a damaged entry in the cache file %s", path)


def _lines(path: Path) -> list[str]:
    try:
        return path.read_bytes().decode(errors="replace").removesuffix("\n").split("\n")
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ESTALE):  # Another job has just packed it.
            return []
        raise
