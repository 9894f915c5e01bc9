"""`goal_set.p`, the pickled format in which this field shares annotated consultations."""

import io
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.records.schema import Status, finding, record_table

_STATUS: dict[bool | str, Status] = {
    **dict.fromkeys([True, "1", "True"], "present"),
    **dict.fromkeys([False, "0", "False"], "absent"),
    **dict.fromkeys(["2", "UNK"], "uncertain"),
}


class PlainDataUnpickler(pickle.Unpickler):
    """Loads dicts, lists and scalars, and refuses anything that could run code."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"refusing to load {module}.{name}")


def read_goal_set(content: bytes) -> pl.DataFrame:
    return _records(_splits(content))


def open_goal_set(path: Path) -> tuple[pl.DataFrame, list[str]]:
    """A user's own file, with notes on how it was read."""
    from spkgdiag.records import limits, sources, text_files  # A benchmark's spec needs none.

    content = text_files.read_bytes(sources.existing(path))
    try:
        splits = _splits(bytes(content))
        limits.refuse_many_records(path, sum(map(len, splits.values())))
        records = _records(splits).with_columns(curated=True)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # A pickle can hold anything.
        raise InputError(
            f"{path} is no goal set ({type(error).__name__}: {error}). That is a pickle of plain "
            "lists under 'train' and 'test', whose items have a 'disease_tag' and a 'goal' with "
            "'explicit_inform_slots' and 'implicit_inform_slots'."
        ) from error
    if not records["training"].any() or records["label"].has_nulls():
        raise InputError(f"{path} needs records under 'train', each with a 'disease_tag'.")
    limits.refuse_oversized(records, lambda record: f"{path}, record {records['id'][record]}")
    notes = [f"{len(records):,} records, with their findings and symptom names as annotated"]
    notes += [f"ignored the split '{name}'" for name in splits if name not in ("train", "test")]
    return records, [f"{path.name}: {note}" for note in notes]


def _splits(content: bytes) -> dict[str, Any]:
    """A file that holds one list has no split, and is all for training."""
    splits = PlainDataUnpickler(io.BytesIO(content)).load()
    return {"train": splits} if isinstance(splits, list) else dict(splits)


def _records(splits: Mapping[str, Any]) -> pl.DataFrame:
    """Of the splits `train` and `test`."""
    return record_table(
        {"id": str(row.get("consult_id", f"{split} {number}")), "training": split == "train"}
        | {"label": row["disease_tag"], "text": _dialogue(row), "findings": _findings(row)}
        for split in ("train", "test")
        for number, row in enumerate(splits.get(split, ()), start=1)
    )


def slot_findings(explicit: Mapping[str, Any], implicit: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [
        *(finding(symptom, _STATUS[value], "explicit") for symptom, value in explicit.items()),
        *(finding(symptom, _STATUS[value], "implicit") for symptom, value in implicit.items()),
    ]


def _findings(row: Mapping[str, Any]) -> list[dict[str, Any]]:
    goal = row.get("goal", row)
    return slot_findings(goal["explicit_inform_slots"], goal["implicit_inform_slots"])


def _dialogue(row: Mapping[str, Any]) -> str | None:
    """Dxy names no speakers: the patient opens, and the two alternate."""
    turns = enumerate(row.get("dialog", ()))
    lines = (
        f"{'医生' if turn % 2 else '患者'}：{' '.join(words.split())}" for turn, words in turns
    )
    return "\n".join(lines) or None
