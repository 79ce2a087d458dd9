"""Reading the sheets of an .xlsx workbook."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from dreamcoder.errors import DreamcoderError, listing
from dreamcoder.files import limits
from dreamcoder.files.formats.table import Row, Table, build_table, is_blank
from dreamcoder.files.layout.names import find_name

RECORD_SHEET = "Dreams"
OWN_SHEETS = (RECORD_SHEET, "Characters", "Emotions", "Summary", "Names", "About")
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


def _grid(sheet: Any, name: str) -> list[Row]:
    sheet.reset_dimensions()  # Some programs state the wrong size.
    grid: list[Row] = []
    for number, cells in enumerate(sheet.iter_rows(), 1):
        values = [_value(cell) for cell in cells]
        while values and is_blank(values[-1]):
            values.pop()
        if values:
            grid.append((number, values))
            limits.check_rows(name, len(grid))
    return grid


def read_sheet(path: Path, wanted: str | None, promise: Callable[[Table], int]) -> Table:
    """The sheet that is named, else `Dreams`, else the one that `promise` rates highest."""
    with open_workbook(path) as book:
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        title = find_name(list(sheets), wanted or RECORD_SHEET)
        if wanted and not title:
            raise DreamcoderError(f"{path} has no sheet '{wanted}'. It has: {listing(sheets)}.")
        titles = [title] if title else [t for t, s in sheets.items() if s.sheet_state == "visible"]
        grids = {title: _grid(sheets[title], str(path)) for title in titles}
    tables, failures = {}, []
    for title, grid in grids.items():
        try:
            if grid:
                tables[title] = build_table(f"{path}, sheet '{title}'", grid)
        except DreamcoderError as error:
            failures.append(error)
    rating = {title: promise(table) if len(grids) > 1 else 1 for title, table in tables.items()}
    if not any(rating.values()) and failures:
        raise failures[0]
    if not tables:
        raise DreamcoderError(f"{path} is empty. Check that it was saved, or use --sheet.")
    best = [title for title in tables if rating[title] == max(rating.values())]
    if len(best) > 1:
        raise DreamcoderError(
            f"{path} has several sheets that could hold the dreams: {listing(best)}. "
            "Choose one with --sheet."
        )
    unread = [title for title in sheets if title != best[0] and title not in OWN_SHEETS[1:]]
    if unread and not wanted:
        tables[best[0]].notes.append(f"the other sheets are not read: {listing(unread)} (--sheet).")
    return tables[best[0]]


def sheet_titles(path: Path) -> list[str]:
    with open_workbook(path) as book:
        return list(book.sheetnames)


def read_about(path: Path) -> dict[str, object]:
    """The labelled lines of a workbook's About sheet, if it has one."""
    with open_workbook(path) as book:
        rows = _grid(book["About"], str(path)) if "About" in book.sheetnames else []
    return {str(cells[0]): cells[1] for _, cells in rows if len(cells) > 1}
