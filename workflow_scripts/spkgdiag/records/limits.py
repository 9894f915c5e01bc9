"""The largest input that is taken. docs/scale.md gives the reasons."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.records.findings import vocabulary
from spkgdiag.records.schema import count_classes

FILE_BYTES = 4_000_000_000
RECORDS = 2_000_000
CHARACTERS = 1_000_000
FINDINGS_A_RECORD = 1_000
CHARACTERS_A_LIST = 100_000
DIAGNOSES_A_RECORD = 100
CLASSES = 2_000
SYMPTOMS = 200_000
SYMPTOMS_BY_CLASSES = 10_000_000
_ONE_EACH = "Give one consultation a record"
TOO_DEEP = "the JSON is nested hundreds of levels deep. Give one flat object a record."


def refuse_large_file(path: Path, size: int) -> None:
    _refuse(path, size, FILE_BYTES, "bytes", "Use a sample, or fewer columns")


def refuse_many_records(where: Path, count: int) -> None:
    _refuse(where, count, RECORDS, "records", "Use a sample")


def refuse_oversized(records: pl.DataFrame, place: Callable[[int], str]) -> None:
    """`place` says where the record at a position came from."""
    for sizes, limit, unit in (
        (records["text"].str.len_chars(), CHARACTERS, "characters"),
        (records["findings"].list.len(), FINDINGS_A_RECORD, "findings"),
    ):
        if (largest := sizes.arg_max()) is not None and sizes[largest] > limit:
            _refuse(place(largest), sizes[largest], limit, unit, _ONE_EACH)


def refuse_large_patient(characters: int, findings: int) -> None:
    _refuse("The patient", characters, CHARACTERS, "characters", _ONE_EACH)
    _refuse("The patient", findings, FINDINGS_A_RECORD, "findings", _ONE_EACH)


def refuse_long_list(characters: int) -> None:
    _refuse("The list of symptoms", characters, CHARACTERS_A_LIST, "characters", "Give it as text")


def refuse_many_classes(where: Path, records: pl.DataFrame) -> None:
    count = pl.concat([records["label"], records["other_labels"].explode()]).drop_nulls().n_unique()
    _refuse(where, count, CLASSES, "classes", "Check --label, or group codes with --roll-up")


def refuse_unusable_symptoms(dataset: str, training: pl.DataFrame, needed: bool = True) -> None:
    """Too many, or none where they are `needed`."""
    count, classes = len(vocabulary(training["findings"])), max(count_classes(training), 1)
    if needed and not count:
        raise InputError(
            f"No symptom was found in {dataset} that is built in, or that five patients have. "
            "Check which columns are read, give a lexicon, or use the LLM extractor."
        )
    limit = min(SYMPTOMS, SYMPTOMS_BY_CLASSES // classes)
    remedy = "Check which columns are read as symptoms, or merge their wordings with a lexicon"
    _refuse(dataset, count, limit, f"distinct symptoms for {classes:,} classes", remedy)


def _refuse(where: Path | str, count: int, limit: int, unit: str, remedy: str) -> None:
    if count > limit:
        raise InputError(f"{where} has {count:,} {unit}, over the limit of {limit:,}. {remedy}.")
