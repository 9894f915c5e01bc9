"""A patient as a person gives one, rather than a file."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from spkgdiag.records.schema import Status

Symptoms = str | Sequence[str] | Mapping[str, Status]
"""Names, as a list or between commas, where "no fever" is a denial; or each with its status."""
ExtraInputs = Mapping[str, str | int | float | bool | None]
Corrections = Mapping[str, Status | None]
"""For a symptom that was found in the text, its right status, or None if it isn't there."""


class Patient(Struct, forbid_unknown_fields=True):
    """A complaint, note or dialogue, a list of symptoms, or both."""

    text: str | None = None
    symptoms: Symptoms | None = None
    extras: ExtraInputs | None = None
    corrections: Corrections | None = None
    id: str | int | None = None
