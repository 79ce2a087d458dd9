"""A column with its meaning, as a data dictionary and SPSS have it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from dreamcoder.files.formats.table import is_blank

# "007" is a label, and in "1,200" the comma may part either thousands or decimals.
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+|,(?!\d{3}$)\d+)?")


@dataclass(frozen=True)
class Variable:
    """`values` has what each value or symbol stands for. A `nominal` one has a few such values."""

    name: str
    label: str
    values: Mapping[str, str] = field(default_factory=dict)
    nominal: bool = False


def as_numbers(cells: Sequence[object]) -> list[float | None] | None:
    """A column as numbers, if that is all it has. A CSV file's are text until then."""
    numbers: list[float | None] = []
    for cell in cells:
        if is_blank(cell):
            numbers.append(None)
        elif isinstance(cell, int | float):
            numbers.append(float(cell))
        elif _NUMBER.fullmatch(text := str(cell).strip()):
            numbers.append(float(text.replace(",", ".")))
        else:
            return None
    return numbers
