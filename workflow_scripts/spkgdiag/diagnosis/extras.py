"""A new patient's extra inputs, under the names and values that a model was trained on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from spkgdiag.common.errors import InputError, did_you_mean
from spkgdiag.diagnosis.answers import ExtraInput, NumberRange
from spkgdiag.diagnosis.patient import ExtraInputs
from spkgdiag.features.numbers import Scale
from spkgdiag.features.tokens import TokenSpace
from spkgdiag.records.history import HISTORY
from spkgdiag.records.spelling import PLACEHOLDERS, fold_few, name_key

MOST_VALUES_SHOWN = 8


class Extras:
    def __init__(self, columns: Sequence[str], tokens: TokenSpace) -> None:
        self._columns = {name_key(column): column for column in columns}
        self._known, self._scales = set(tokens.extras), {s.column: s for s in tokens.scales}
        self._values: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for pair in tokens.extras:
            column, _, value = pair.partition("=")
            self._values[name_key(column)][value] = pair

    def check_names(self, names: Iterable[str]) -> None:
        for name in names:
            if name_key(name) not in self._columns:
                has_none = "It was trained without --extras."
                hint = did_you_mean(name, self._columns.values()) if self._columns else has_none
                raise InputError(f"The model has no extra input '{name}'. {hint}")

    def typed(self, patients: Sequence[ExtraInputs]) -> list[list[str]]:
        """Each one's "column=value" pairs, as a file's cells would give them."""
        cells = [str(value) for given in patients for value in given.values()]
        spelt = iter(fold_few(cells))
        return [
            [
                self.as_trained(f"{name_key(name)}={cell}")
                for name, cell in zip(given, spelt, strict=False)
                if cell not in PLACEHOLDERS
            ]
            for given in patients
        ]

    def described(self) -> list[ExtraInput]:
        """For a form to ask for."""
        described = []
        for key, name in self._columns.items():
            scale = self._scales.get(key)
            number = (
                NumberRange(scale.knots[0], scale.knots[-1], scale.notation.unit) if scale else None
            )
            described.append(ExtraInput(name, sorted(self._values[key]), number))
        return described

    def as_trained(self, pair: str) -> str:
        """A spreadsheet may have turned 2 into 2.0, in training or since."""
        column, _, value = pair.partition("=")
        values, whole = self._values[column], value.removesuffix(".0")
        return values.get(value) or values.get(whole) or values.get(f"{whole}.0") or pair

    def name(self, pair: str) -> str:
        """For a person to read."""
        column, _, value = pair.partition("=")
        return f"{self._columns.get(column, column)} = {value}"

    def note(self, pair: str) -> str | None:
        """A line, if it is not read as it is written."""
        if pair in self._known or pair.startswith(HISTORY):
            return None
        column, _, value = pair.partition("=")
        name = self._columns.get(column, column)
        if scale := self._scales.get(column):
            return _note_on_number(name, value, scale)
        values = sorted(self._values[column])
        some = ", ".join(values[:MOST_VALUES_SHOWN]) + ", ..." * (len(values) > MOST_VALUES_SHOWN)
        return f"'{value}' is left out, as the model knows {name} only as: {some or 'nothing'}."


def _note_on_number(name: str, value: str, scale: Scale) -> str | None:
    if (number := scale.notation.read(value)) is None:
        known = f"as a number, such as {scale.median:g}"
        return f"'{value}' is left out, as the model knows {name} {known}."
    low, high = scale.knots[0], scale.knots[-1]
    if low <= number <= high:
        return None
    return (
        f"{name} {value} is beyond the range in training, {low:g} to {high:g}, so it counts as "
        f"{low if number < low else high:g}."
    )
