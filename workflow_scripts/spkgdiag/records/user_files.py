"""Users' own datasets: JSON Lines files of labelled findings."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import BaseModel, ValidationError

from spkgdiag.common.errors import InputError
from spkgdiag.records.schema import Source, Status, record_table


class _Finding(BaseModel):
    symptom: str
    status: Status = "present"
    source: Source = "explicit"
    quote: str | None = None


class _Record(BaseModel, coerce_numbers_to_str=True):
    label: str
    findings: list[_Finding]
    id: str | None = None
    patient: str | None = None
    text: str | None = None


def read_dataset(file: Path, test_file: Path) -> pl.DataFrame:
    return record_table([*_read(file, training=True), *_read(test_file, training=False)])


def _read(path: Path, training: bool) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(path.read_bytes().splitlines(), start=1):
        if not line.strip():
            continue
        try:
            yield _Record.model_validate_json(line).model_dump() | {"training": training}
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"])) or "the line"
            raise InputError(f"{path}, line {number}: mend {field}. {first['msg']}.") from error
