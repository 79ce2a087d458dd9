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


@contextmanager
def _parser(sheet: Any) -> Iterator[Any]:
    """openpyxl's own parser. Its public rows are padded out to the last formatted cell."""
    from openpyxl.worksheet._reader import WorkSheetParser

    book = sheet.parent
    with sheet._get_source() as source:
        formats = book._date_formats, book._timedelta_formats
        yield WorkSheetParser(source, sheet._shared_strings, True, book.epoch, *formats)


def read_grid(sheet: Any, name: str) -> list[Row]:
    from openpyxl.cell.read_only import ReadOnlyCell

    grid: list[Row] = []
    size = 0
    with _parser(sheet) as parser:
        for number, cells in parser.parse():
            filled = [cell for cell in cells if not is_blank(cell["value"])]
            if values := {cell["column"]: _value(ReadOnlyCell(sheet, **cell)) for cell in filled}:
                grid.append((number, list(map(values.get, range(1, max(values) + 1)))))
                size += max(values)
                limits.check_cells(name, size)
                limits.check_rows(name, len(grid), with_header=True)
    return grid


def hidden_columns(sheet: Any) -> set[int]:
    """The places, from 0, of the columns that are hidden or have no width."""
    with _parser(sheet) as parser:
        next(parser.parse(), None)  # The columns are described before the first row.
    return {
        place
        for span in parser.column_dimensions.values()
        if span.get("hidden") in ("1", "true") or not float(span.get("width", 1))
        for place in range(int(span["min"]) - 1, min(int(span["max"]), limits.EXCEL_COLUMNS))
    }
