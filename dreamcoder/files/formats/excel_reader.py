"""Reading the sheets of an .xlsx workbook."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import digits
from typing import IO, Any

from dreamcoder.files import limits
from dreamcoder.files.formats.source import unpacking
from dreamcoder.files.formats.table import Row, is_blank

_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|FFF[EF])_")


@contextmanager
def open_workbook(path: Path) -> Iterator[Any]:
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS

    class Reader(ExcelReader):
        def read_strings(self) -> None:
            if part := self.package.find(SHARED_STRINGS):
                with self.archive.open(part.PartName[1:]) as source:
                    texts = map(_text, _elements(source, "si"))
                    self.shared_strings = [text.replace("x005F_", "") for text in texts]

    # The warnings are about Excel features that openpyxl passes over.
    with unpacking(path, "Excel", ".xlsx"), path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        (reader := Reader(file, read_only=True, data_only=True)).read()
        yield reader.wb


def _elements(source: IO[bytes], *names: str) -> Iterator[Any]:
    """The elements of those names, one at a time. openpyxl takes thrice as long over text."""
    from lxml import etree

    tags = [_MAIN + name for name in names]
    for _, element in etree.iterparse(source, tag=tags, resolve_entities=False):
        if element.getroottree().docinfo.internalDTD is not None:
            raise ValueError("A workbook declares no entities.")
        yield element
        element.clear()


def _text(string: Any) -> str:
    """A cell's text, which is in several runs where their looks differ, without phonetic hints."""
    runs = (run for run in string.iter(_MAIN + "t") if run.getparent().tag != _MAIN + "rPh")
    return "".join([run.text or "" for run in runs])


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def _values(sheet: Any, parser: Any, row: Any) -> Iterator[tuple[int, object]]:
    """The column, from 1, and the value of each cell."""
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.utils import column_index_from_string

    parser.row_counter, parser.col_counter = int(float(row.get("r", parser.row_counter + 1))), 0
    for element in row.iterchildren(_MAIN + "c"):
        if element.get("t") == "inlineStr" and (place := element.get("r")):
            parser.col_counter = column_index_from_string(place.rstrip(digits))
            yield parser.col_counter, _unescaped(_text(element))
            continue
        cell = parser.parse_cell(element)
        if isinstance(value := cell["value"], str):
            value = _unescaped(value)
        elif type(value) is int:
            zeros = ReadOnlyCell(sheet, **cell).number_format or ""
            value = str(value).zfill(len(zeros)) if re.fullmatch("00+", zeros) else value
        yield cell["column"], value


def read_grid(sheet: Any, name: str) -> tuple[list[Row], set[int]]:
    """The rows with a value, and the places, from 0, of the columns that are hidden or 0 wide."""
    from openpyxl.worksheet._reader import WorkSheetParser

    grid, size, book = list[Row](), 0, sheet.parent
    with sheet._get_source() as source:
        # openpyxl's own parser, as its public rows are padded out to the last formatted cell.
        formats = book._date_formats, book._timedelta_formats
        parser: Any = WorkSheetParser(source, sheet._shared_strings, True, book.epoch, *formats)
        for element in _elements(source, "col", "row"):
            if element.tag == _MAIN + "col":
                parser.parse_column_dimensions(element)
            elif values := {c: v for c, v in _values(sheet, parser, element) if not is_blank(v)}:
                grid.append((parser.row_counter, list(map(values.get, range(1, max(values) + 1)))))
                size += max(values)
                limits.check_cells(name, size)
                limits.check_rows(name, len(grid), with_header=True)
    return grid, {
        place
        for span in parser.column_dimensions.values()
        if span.get("hidden") in ("1", "true") or not float(span.get("width", 1))
        for place in range(int(span["min"]) - 1, min(int(span["max"]), limits.EXCEL_COLUMNS))
    }
