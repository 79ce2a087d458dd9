"""Reading the sheets of an .xlsx workbook."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dreamcoder.files import limits
from dreamcoder.files.formats.source import unpacking
from dreamcoder.files.formats.table import Row, is_blank

_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|FFF[EF])_")


@contextmanager
def open_workbook(path: Path) -> Iterator[Any]:
    import openpyxl

    # The warnings are about Excel features that openpyxl passes over.
    with unpacking(path, "Excel", ".xlsx"), path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield openpyxl.load_workbook(file, read_only=True, data_only=True)


def _value(cell: Any) -> object:
    value = cell.value
    if isinstance(value, str) and "_x" in value:
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return value


def read_grid(sheet: Any, name: str) -> tuple[list[Row], set[int]]:
    """The rows with a value, and the places, from 0, of the columns that are hidden or 0 wide."""
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet._reader import WorkSheetParser

    grid, size, book = list[Row](), 0, sheet.parent
    with sheet._get_source() as source:
        # openpyxl's own parser, as its public rows are padded out to the last formatted cell.
        formats = book._date_formats, book._timedelta_formats
        parser = WorkSheetParser(source, sheet._shared_strings, True, book.epoch, *formats)
        for number, cells in parser.parse():
            filled = [cell for cell in cells if not is_blank(cell["value"])]
            if values := {cell["column"]: _value(ReadOnlyCell(sheet, **cell)) for cell in filled}:
                grid.append((number, list(map(values.get, range(1, max(values) + 1)))))
                size += max(values)
                limits.check_cells(name, size)
                limits.check_rows(name, len(grid), with_header=True)
    return grid, {
        place
        for span in parser.column_dimensions.values()
        if span.get("hidden") in ("1", "true") or not float(span.get("width", 1))
        for place in range(int(span["min"]) - 1, min(int(span["max"]), limits.EXCEL_COLUMNS))
    }
