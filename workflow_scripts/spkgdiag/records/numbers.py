"""Numbers as people write them, and which extra inputs are numbers."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import median

FEWEST_VALUES = 3
"""With fewer, a column is a yes and a no."""

_NUMBER = re.compile(
    r"[<>≤≥~]?=? ?(?P<digits>[-+]?(\d+([.,]\d+)*|[.,]\d+)(e[-+]?\d+)?)\.? ?"
    r"(?P<unit>([%°/]|[^\W\d])([%°/ ]|[^\W\d])*[23]?)?"
)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
_CODE = re.compile(r"0\d+")


@dataclass(frozen=True)
class Notation:
    """How a column writes its numbers.

    >>> Notation("", typical=37).read("36,6"), Notation("g", typical=3000).read("3,250 g")
    (36.6, 3250.0)
    """

    unit: str
    typical: float
    """It settles whether the comma of 1,200 divides thousands."""

    def read(self, cell: str) -> float | None:
        values, unit = _readings(cell)
        if not values or unit not in ("", self.unit):
            return None
        return min(values, key=lambda value: abs(_size(value) - _size(self.typical)))


def by_column(pairs: Iterable[str]) -> dict[str, list[str]]:
    columns = defaultdict(list)
    for pair in pairs:
        column, _, cell = pair.partition("=")
        columns[column].append(cell)
    return columns


def notations(columns: Mapping[str, list[str]]) -> dict[str, Notation]:
    """Of the columns whose distinct cells are mostly numbers. Any other cell, such as "??", stays
    a category. So do codes such as 007."""
    found = {}
    for column, cells in columns.items():
        numbers = [reading for reading in map(_readings, cells) if reading[0]]
        units = Counter(sorted(unit for _, unit in numbers if unit))
        unit = next((unit for unit, count in units.most_common(1) if count >= FEWEST_VALUES), "")
        values = [each for each, own in numbers if own in ("", unit)]
        is_code = 10 * sum(bool(_CODE.fullmatch(cell)) for cell in cells) > len(cells)
        if len({each[0] for each in values}) >= FEWEST_VALUES and not is_code:
            clear = [each for each in values if len(each) == 1] or values
            if 2 * len(values) > len(cells):
                found[column] = Notation(unit, median(each[0] for each in clear))
    return found


def _readings(cell: str) -> tuple[list[float], str]:
    """What it may mean, and its unit."""
    if not (number := _NUMBER.fullmatch(cell.replace("−", "-"))):
        return [], ""
    digits, spellings = number["digits"], []
    if digits.count(",") + digits.count(".") <= 1:
        spellings.append(digits.replace(",", "."))
    if grouped := _GROUPED.fullmatch(digits):
        spellings.append(digits.replace(grouped[1], "").replace(",", "."))
    unit = re.sub("[° ]", "", number["unit"] or "")
    return list(filter(math.isfinite, map(float, spellings))), unit


def _size(value: float) -> float:
    return math.log1p(abs(value))
