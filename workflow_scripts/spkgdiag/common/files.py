"""Files that appear whole or not at all, and are never trusted when damaged."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spkgdiag.common.errors import InputError


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Yield a draft path that takes the place of `path` once the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.draft")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to load a file of ours into an error that names it."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Each format's library raises its own kinds.
        raise InputError(
            f"{path} is missing or damaged ({error}). Delete it and run again to rebuild it."
        ) from error
