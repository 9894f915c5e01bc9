"""JSON files of typed values."""

from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_json

from spkgdiag.common.files import reading, writing

T = TypeVar("T")


def save_json(path: Path, value: object) -> None:
    with writing(path) as draft:
        draft.write_bytes(to_json(value, indent=2) + b"\n")


def load_json(path: Path, kind: type[T]) -> T:
    with reading(path):
        return TypeAdapter(kind).validate_json(path.read_bytes())
