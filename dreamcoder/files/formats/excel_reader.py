"""Reading the sheets of an .xlsx workbook."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from dreamcoder.errors import DreamcoderError
from dreamcoder.files import limits
from dreamcoder.files.formats.table import Row, is_blank

_OLD_FORMAT = b"\xd0\xcf\x11\xe0"
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|FFF[EF])_")


@contextmanager
def open_workbook(path: Path) -> Iterator[Any]:
    import openpyxl

    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About Excel features that openpyxl passes over.
        if file.read(4) == _OLD_FORMAT:
            raise DreamcoderError(
                f"{path} has a password or is in Excel's old format. "
                "Open it in Excel and save it as .xlsx with no password."
            )
        try:
            unpacked = sum(entry.file_size for entry in zipfile.ZipFile(file).infolist())
            limits.check_size(str(path), unpacked, limits.UNPACKED_BYTES, "unpacks to")
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                yield book
        except DreamcoderError:
            raise
        except Exception as error:  # A damaged archive or sheet fails in many ways.
            raise DreamcoderError(
                f"{path} is damaged or is not an Excel workbook. "
                "Open it in Excel and save it again as .xlsx."
            ) from error


def _value(cell: Any) -> object:
    value = cell.value
    if isinstance(value, str) and "_x" in value:
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return value


def read_grid(sheet: Any, name: str) -> list[Row]:
    sheet.reset_dimensions()  # Some programs state the wrong size.
    grid: list[Row] = []
    for number, cells in enumerate(sheet.iter_rows(), 1):
        values = [_value(cell) for cell in cells]
        while values and is_blank(values[-1]):
            values.pop()
        if values:
            grid.append((number, values))
            limits.check_rows(name, len(grid), with_header=True)
    return grid


def first_cell(sheet: Any) -> object:
    return next((cell for row in sheet.iter_rows(1, 1, values_only=True) for cell in row), None)
