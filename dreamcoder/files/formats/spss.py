"""SPSS's .sav files."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

from dreamcoder.errors import DreamcoderError
from dreamcoder.files import limits
from dreamcoder.files.formats.table import Row, Table, cell_text, is_blank
from dreamcoder.files.formats.variable import Variable, as_numbers
from dreamcoder.files.output import atomically

_RESERVED = frozenset("all and by eq ge gt le lt ne not or to with".split())
#: SPSS's limits, in bytes.
_NAME, _LABEL, _VALUE_LABEL, _STRING = 60, 255, 120, 32_767
_MOST_VALUES = 100


def read_sav(path: Path) -> Table:
    """A value that has a label is read as the label, and one declared missing as empty."""
    import pyreadstat

    try:
        _, meta = pyreadstat.read_sav(path, metadataonly=True, output_format="dict")
        limits.check_rows(str(path), meta.number_rows or 0)
        limits.check_cells(str(path), (meta.number_rows or 0) * len(meta.column_names))
        columns: Any = pyreadstat.read_sav(path, output_format="dict")[0]
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise DreamcoderError(
            f"{path} is damaged, has a password or is not an SPSS file. Save it again from SPSS."
        ) from error
    for name, labels in meta.variable_value_labels.items():
        columns[name] = [labels.get(value, value) for value in columns[name]]
    cases = enumerate(zip(*columns.values(), strict=True), 1)
    rows: list[Row] = [(n, cells) for n, cells in cases if not all(map(is_blank, cells))]
    questions = {name: label for name, label in meta.column_names_to_labels.items() if label}
    return Table(str(path), list(columns), rows, labels=questions)


def write_sav(
    path: Path, variables: Sequence[Variable], rows: Sequence[Sequence[object]]
) -> list[str]:
    """A nominal variable's words become numbers with labels. Gives the names that SPSS allows."""
    import pandas as pd
    import pyreadstat

    names = _names(variable.name for variable in variables)
    columns: dict[str, Any] = {}
    labels: dict[str, dict[Any, str]] = {}
    formats, levels = dict[str, str](), dict.fromkeys(names, "nominal")
    for place, (name, variable) in enumerate(zip(names, variables, strict=True)):
        cells = [None if is_blank(row[place]) else row[place] for row in rows]
        if not variable.nominal and (numbers := as_numbers(cells)) is not None:
            columns[name], levels[name] = pd.Series(numbers, dtype=float), "scale"
            formats[name] = "F8.0" if all(n.is_integer() for n in numbers if n) else "F10.4"
            continue
        if any(cells) and all(isinstance(cell, dt.date) for cell in cells if cell):
            times = any(isinstance(c, dt.datetime) and c.time() != dt.time() for c in cells)
            columns[name], levels[name] = (
                pd.Series([_seconds(c) for c in cells], dtype=float),
                "scale",
            )
            formats[name] = "DATETIME20" if times else "SDATE10"
            continue
        texts = list(map(cell_text, cells))
        values = list(dict.fromkeys([*variable.values, *sorted({*texts} - {""})]))
        longest = max((len(value.encode(errors="replace")) for value in values), default=0)
        if longest > _STRING:
            raise DreamcoderError(f"'{variable.name}' has a cell too long for SPSS. Write a .csv.")
        if variable.nominal and 0 < len(values) <= _MOST_VALUES and longest <= _VALUE_LABEL:
            number = {value: n for n, value in enumerate(values, 1)}
            columns[name] = pd.Series(list(map(number.get, texts)), dtype=float)
            labels[name], formats[name] = dict(enumerate(values, 1)), "F8.0"
        else:
            columns[name] = pd.Series([_cut(text, _STRING) for text in texts], dtype=object)
    with atomically(path) as draft:
        try:
            pyreadstat.write_sav(
                pd.DataFrame(columns),
                draft,
                column_labels=[_cut(variable.label, _LABEL) for variable in variables],
                variable_value_labels=labels,
                variable_measure=levels,
                variable_format=formats,
                row_compress=True,
            )
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise DreamcoderError(f"Can't write {path} ({error}). Write a .csv file.") from error
    return names


def _seconds(cell: object) -> float | None:
    """SPSS counts from the eve of the Gregorian calendar."""
    if not isinstance(cell, dt.date):
        return None
    moment = cell if isinstance(cell, dt.datetime) else dt.datetime.combine(cell, dt.time())
    return (moment.replace(tzinfo=None) - dt.datetime(1582, 10, 14)).total_seconds()


def _cut(text: str, size: int) -> str:
    return text.encode(errors="replace")[:size].decode(errors="ignore")


def _names(wanted: Iterable[str]) -> list[str]:
    """Letters, digits and underscores, and no two the same in any letter case."""
    names: dict[str, str] = {}
    for name in wanted:
        name = re.sub(r"-$", "_minus", re.sub(r"\+$", "_plus", name))
        name = re.sub(r"\W+", "_", name).strip("_")
        name = name if name[:1].isalpha() and name.lower() not in _RESERVED else f"v_{name}"
        name = _cut(name, _NAME).rstrip("_")
        copies = chain([name], (f"{name}_{copy}" for copy in count(2)))
        free = next(copy for copy in copies if copy.casefold() not in names)
        names[free.casefold()] = free
    return list(names.values())
