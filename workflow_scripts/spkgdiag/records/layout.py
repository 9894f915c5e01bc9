"""Which columns of a table play which part."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from spkgdiag.common.errors import InputError
from spkgdiag.records.cell_kinds import holds_lists, holds_marks, holds_numbers, holds_prose
from spkgdiag.records.column_names import (
    CHECKBOX,
    CONTACT,
    LABEL_SLOT,
    NOT_SYMPTOMS,
    OTHER_LABELS,
    PERSON,
    SLOT,
    SOURCED,
    USUAL_NAMES,
)
from spkgdiag.records.settings import DatasetSettings
from spkgdiag.records.table import Column, Table

_LONGEST_HEADING = 30
"""Anything longer may be the first record of a table that has no header."""


@dataclass(frozen=True)
class Layout:
    """A part has several columns where their name is repeated, and none where it is missing."""

    label: list[Column]
    """The main diagnosis first."""
    rank: list[Column]
    """Orders the rows of a visit that has one for each diagnosis."""
    id: list[Column]
    patient: list[Column]
    person: list[Column]
    """Names or contact details. With no patient's id, they tell whose visits belong together."""
    date: list[Column]
    extras: list[Column]
    text: list[Column]
    lists: list[Column]
    marks: list[Column]


def find_layout(
    table: Table, settings: DatasetSettings, labelled: bool, needs_label: bool = True
) -> Layout:
    given = {
        part: table.named(name) if (name := getattr(settings, part)) else []
        for part in ("id", "patient", "date", "text")
    }
    given["label"] = [column for name in settings.labels for column in table.named(name)]
    extras = [column for name in settings.extras for column in table.named(name)]
    symptoms = [column for name in settings.symptoms for column in table.named(name)]
    _refuse_label_as_input(table, given["label"], [*given["text"], *symptoms, *extras])
    free = _without(table.columns, *given.values(), extras, symptoms)
    if labelled and not given["label"]:
        given["label"] = _label(table, free) if needs_label else usual_labels(table, free)
    for part in ("id", "patient"):
        usual = [column for column in _usual(free, part) if not holds_prose(column.cells)]
        given[part] = given[part] or _first_named(usual)
    repeats = labelled and any(column.cells.is_duplicated().any() for column in given["id"])
    given["rank"] = [c for c in _usual(free, "rank") if repeats and holds_numbers(c.cells)][:1]
    is_needed = labelled and not given["patient"]
    given["person"] = _person([*free, *extras], given["label"]) if is_needed else []
    if not given["text"] and not symptoms:
        given["text"], symptoms = _inputs(table, _without(free, *given.values(), outcomes(free)))
    marks = [column for column in symptoms if _is_marks(column)]
    return Layout(**given, extras=extras, lists=_without(symptoms, marks), marks=marks)


def describe(table: Table, layout: Layout) -> list[str]:
    titles = {"lists": "symptoms", "marks": "yes/no symptoms", "extras": "extra inputs"}
    titles |= {"person": "one person's visits", "rank": "the diagnoses' order"}
    parts = vars(layout)
    used = [
        f"{titles.get(p, p)} from {_listed(columns, 4)}" for p, columns in parts.items() if columns
    ]
    count = f"{len(table.rows):,} record{'s' * (len(table.rows) != 1)}"
    notes = [*table.notes, "; ".join([count, *used])]
    if layout.date and layout.patient:
        notes.append("each visit is given that patient's earlier ones")
    if ignored := unused(table, layout):
        notes.append(f"ignored {_listed(ignored)}")
    return [f"{table.path.name}: {note}" for note in notes]


def with_main_labels(table: Table, layout: Layout, cells: pl.Series) -> tuple[Table, Layout]:
    main, *others = layout.label
    changed = replace(main, cells=cells)
    columns = [changed if column is main else column for column in table.columns]
    return replace(table, columns=columns), replace(layout, label=[changed, *others])


def unused(table: Table, layout: Layout) -> list[Column]:
    return _without(table.columns, *vars(layout).values())


def _person(columns: list[Column], label: list[Column]) -> list[Column]:
    """A column with no more values than there are classes names something else, or nobody."""
    classes = label[0].cells.n_unique() if label else 1
    names = [column for column in columns if PERSON.fullmatch(column.key)]
    contacts = ([column] for column in columns if CONTACT.fullmatch(column.key))
    for parts in (names, *contacts):
        if parts and len(set(zip(*(part.cells for part in parts), strict=True))) > classes:
            return parts
    return []


def usual_labels(table: Table, free: list[Column]) -> list[Column]:
    """The columns that are called diagnoses, the main one first. There may be none."""
    slots = [c for c in free if LABEL_SLOT.fullmatch(c.key) and c.key not in ("icd9", "icd10")]
    slots.sort(key=_in_order)
    main = _unrivalled(table, _usual(free, "label"), "label")
    if len({re.sub(r"\d+$", "", column.key) for column in slots}) > 1:
        slots = []  # Codes beside their names, which only the user can choose between.
    elif main and slots and re.search(r"\D0?1$", slots[0].key):
        slots = []
    others = sorted((c for c in free if OTHER_LABELS.fullmatch(c.key)), key=_in_order)
    return [*main, *slots, *others] if main or slots else []


def outcomes(columns: list[Column]) -> list[Column]:
    """All that may hold a diagnosis."""
    more = (c for c in columns if LABEL_SLOT.fullmatch(c.key) or OTHER_LABELS.fullmatch(c.key))
    return [*_usual(columns, "label"), *_without(list(more), _usual(columns, "label"))]


def _label(table: Table, free: list[Column]) -> list[Column]:
    if found := usual_labels(table, free):
        return found
    raise InputError(
        f"{table.path} has no column that is clearly the diagnosis. Check that it has a header, "
        f"and name one with --label: {_listed(table.columns, 20)}."
    )


def _inputs(table: Table, free: list[Column]) -> tuple[list[Column], list[Column]]:
    """The text and symptom columns: by their names, or failing that by their cells."""
    called_symptoms = _usual(free, "symptoms")
    prose = [column for column in called_symptoms if holds_prose(column.cells)]
    text = _unrivalled(table, _usual(free, "text") or prose, "text")
    slots = sorted((column for column in free if SLOT.fullmatch(column.key)), key=_in_order)
    sourced = [column for column in free if SOURCED.fullmatch(column.key)]
    symptoms = [*_without(called_symptoms, prose), *slots, *sourced]
    symptoms += [c for c in _without(free, slots) if _is_symptom_checkbox(c)]
    if text or symptoms:
        return text, symptoms
    marks = [c for c in free if c.key not in NOT_SYMPTOMS and holds_marks(c.cells)]
    headed = [column for column in free if len(column.name) <= _LONGEST_HEADING]
    readings: list[tuple[list[Column], list[Column]]] = [([], marks)] if len(marks) > 1 else []
    readings += [([column], []) for column in headed if holds_prose(column.cells)]
    readings += [([], [column]) for column in headed if holds_lists(column.cells)]
    if len(readings) != 1:
        raise InputError(
            f"{table.path} does not make clear which columns describe the patient. Name them "
            f"with --text or --symptoms: {_listed(free or table.columns, 20)}."
        )
    return readings[0]


def _is_symptom_checkbox(column: Column) -> bool:
    choice = CHECKBOX.fullmatch(column.name)
    return bool(choice and re.search("symptom|complaint|症状|triệu chứng", choice["field"].lower()))


def _is_marks(column: Column) -> bool:
    if CHECKBOX.fullmatch(column.name):
        return True
    if SLOT.fullmatch(column.key) or column.key in USUAL_NAMES["symptoms"]:
        return holds_marks(column.cells, share=1)  # Slots are sometimes padded with zeros.
    # Grades such as 0 to 3 are then refused, where a list would take them for symptoms' names.
    return holds_marks(column.cells) or holds_numbers(column.cells)


def _in_order(column: Column) -> tuple[int, str]:
    """Symptom_2 before Symptom_10, wherever they are in the table."""
    return len(column.key), column.key


def _refuse_label_as_input(table: Table, label: list[Column], inputs: list[Column]) -> None:
    if len(_without(inputs, label)) < len(inputs):
        raise InputError(
            f"{table.path}: '{label[0].name}' is the label, so it cannot be an input too. "
            "Name other columns."
        )


def _usual(columns: Sequence[Column], part: str) -> list[Column]:
    return [c for name in USUAL_NAMES[part] for c in columns if c.key == name]


def _first_named(columns: list[Column]) -> list[Column]:
    return [column for column in columns if column.key == columns[0].key]


def _unrivalled(table: Table, candidates: list[Column], part: str) -> list[Column]:
    """The column with our own name for the part, or else the only candidate."""
    first = _first_named(candidates)
    if len(first) < len(candidates) and first[0].key != USUAL_NAMES[part][0]:
        raise InputError(
            f"{table.path} has several columns that could be the {part}: "
            f"{_listed(candidates)}. Name one with --{part}."
        )
    return first


def _without(columns: Sequence[Column], *taken: Sequence[Column]) -> list[Column]:
    identities = {id(column) for part in taken for column in part}
    return [column for column in columns if id(column) not in identities]


def _listed(columns: Sequence[Column], most: int | None = None) -> str:
    shown = ", ".join(f"'{column.name}'" for column in columns[:most])
    return f"{shown} and {len(columns) - most} more" if most and len(columns) > most else shown
