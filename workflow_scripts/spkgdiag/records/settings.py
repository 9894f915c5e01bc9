"""Where records come from, and how they are split."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Literal

RollUp = Literal["category", "chapter"]

EXAMPLE_FILE = Path("results/example/simulated_consultations.jsonl")
"""The workflow makes this file when a dataset names it."""


@dataclass(frozen=True)
class DatasetSettings:
    """Columns that are left out are recognised by their names and contents."""

    file: Path
    """A table, or a folder of transcripts with a label table."""
    test_file: Path | None = None
    label: str | tuple[str, ...] | None = None
    """The diagnoses' column, or several with the main one first."""
    text: str | None = None
    symptoms: tuple[str, ...] = ()
    id: str | None = None
    patient: str | None = None
    date: str | None = None
    extras: tuple[str, ...] = ()
    roll_up: RollUp | None = None
    """Makes classes of the ICD codes' categories or chapters."""
    aliases: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Other names of each class."""
    lexicon: Path | None = None
    test_fraction: float = field(default=0.2, metadata={"gt": 0, "lt": 1})
    split_seed: int = field(default=0, metadata={"ge": 0})
    sheet: str | None = None
    encoding: str | None = None
    date_format: str | None = None
    label_table: str | None = None
    """The label table's path, from a folder of transcripts."""
    label_sheets: tuple[Path, ...] = ()
    """Sheets from `spkgdiag to-label`, whose diagnoses join those of `file`."""

    @property
    def labels(self) -> tuple[str, ...]:
        return (self.label,) if isinstance(self.label, str) else self.label or ()


@dataclass(frozen=True)
class Columns:
    """Those that were named for training. A file to predict is read by the same, if it has them."""

    id: str | None = None
    text: str | None = None
    symptoms: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()
    label: tuple[str, ...] = ()
    patient: str | None = None
    date: str | None = None
    date_format: str | None = None
    roll_up: RollUp | None = None

    @classmethod
    def of(cls, settings: DatasetSettings | None) -> "Columns":
        if settings is None:
            return cls()
        named = {part.name: getattr(settings, part.name) for part in fields(cls)}
        named["label"] = settings.labels
        return cls(**named)
