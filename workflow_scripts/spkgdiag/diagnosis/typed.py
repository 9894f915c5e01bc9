"""What a person says of a patient's findings: a list of them, or corrections to a text's."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from spkgdiag.common.errors import InputError
from spkgdiag.diagnosis.patient import Corrections, Symptoms
from spkgdiag.extraction.listed import ListReader
from spkgdiag.extraction.mentions import places_of, without_places
from spkgdiag.records.cell_kinds import BRACKETED
from spkgdiag.records.limits import refuse_long_list
from spkgdiag.records.schema import STATUSES, Status, finding

Findings = list[dict[str, Any]]


def listed(symptoms: Symptoms, lists: ListReader, known: Container[str]) -> Findings:
    """A `known` name is not divided."""
    wordings = [symptoms] if isinstance(symptoms, str) else list(symptoms)
    refuse_long_list(sum(map(len, wordings)))
    if isinstance(symptoms, Mapping):
        _check_statuses(symptoms.values())
        stated: Iterable[tuple[str, Status]] = symptoms.items()
    else:
        stated = ((item, "present") for each in wordings for item in _items(each, lists, known))
    return [
        finding(
            name,
            said if status == "present" else status,
            quote=None if name == item else item,
            cue=None if said == "present" else item,
        )
        for item, status in stated
        for name, said in lists.read(item)
    ]


def corrected(text: str, findings: Findings, corrections: Corrections) -> tuple[str, Findings]:
    """A corrected finding's words leave the text, or they would still count as they stood."""
    _check_statuses(filter(None, corrections.values()))
    if lacking := corrections.keys() - {found["symptom"] for found in findings}:
        raise InputError(
            f"The text has no finding '{min(lacking)}' to correct. Add it to the symptoms instead."
        )
    places, gone, kept = places_of((found["quote"] or "" for found in findings), text), [], []
    for found in findings:
        status = corrections.get(found["symptom"], found["status"])
        if status == found["status"]:
            kept.append(found)
            continue
        gone += places[found["quote"] or ""]
        kept += [found | {"status": status, "quote": None, "cue": None}] if status else []
    return without_places(text, gone), kept


def _items(wording: str, lists: ListReader, known: Container[str]) -> Iterator[str]:
    """As a table's cell is divided."""
    return iter([wording]) if wording in known else lists.items(re.sub(BRACKETED, r"\1", wording))


def _check_statuses(statuses: Iterable[str]) -> None:
    if odd := set(statuses) - set(STATUSES):
        raise InputError(f"The status is '{odd.pop()}'. Write present, absent or uncertain.")
