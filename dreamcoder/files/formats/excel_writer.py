"""Writing sheets to an .xlsx workbook, where text is always text."""

import datetime as dt
import io
import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from dreamcoder.errors import DreamcoderError
from dreamcoder.files import limits
from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.output import atomically

_ILLEGAL = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_NOT_UNICODE = re.compile("[\ud800-\udfff]")
_WIDEST, _LINE_HEIGHT = 60, 15
_MOST_LINES = 27  # Excel's tallest row is 409 points.


@dataclass
class Sheet:
    """`heading` stands above the header. `marks` colours rows by how a column's text begins.

    `notes` show on pointing at a cell: each is under its row's index, None for the header, and
    its column's name. `hidden` names columns.
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    heading: str = ""
    widths: Mapping[str, int] = field(default_factory=dict)
    formats: Mapping[str, str] = field(default_factory=dict)
    marks: Mapping[tuple[str, str], str] = field(default_factory=dict)
    frozen_columns: int = 0
    filtered: bool = True
    notes: Mapping[tuple[int | None, str], str] = field(default_factory=dict)
    hidden: Collection[str] = ()
    locked: bool = False


def escaped(text: str) -> str:
    """Control characters in the `_x000B_` form, which is how Excel itself stores them."""
    return _ILLEGAL.sub(lambda match: f"_x{ord(match[0]):04X}_", _NOT_UNICODE.sub("\ufffd", text))


def check_fits(place: str, cells: Iterable[object]) -> None:
    for text in map(cell_text, cells):
        if len(text) > limits.EXCEL_CELL // 7 and len(escaped(text)) > limits.EXCEL_CELL:
            raise DreamcoderError(
                f"{place} has a cell of {len(text):,} characters, and Excel holds "
                f"{limits.EXCEL_CELL:,}. Write a .csv or .jsonl file instead, or shorten it."
            )


def write_workbook(path: Path, sheets: Sequence[Sheet]) -> None:
    with atomically(path) as draft:
        draft.write_bytes(as_workbook(sheets))


def as_workbook(sheets: Sequence[Sheet]) -> bytes:
    from lxml.etree import SerialisationError
    from openpyxl import Workbook
    from openpyxl.writer.excel import ExcelWriter

    for sheet in sheets:
        if len(sheet.rows) + 2 > limits.EXCEL_ROWS:
            raise DreamcoderError(
                f"Sheet '{sheet.title}' would have too many rows for Excel. Write a .csv file."
            )
        for number, row in enumerate(sheet.rows, 2):
            check_fits(f"Sheet '{sheet.title}', row {number}", row)
    book: Any = Workbook(write_only=True)
    book.properties.creator = "dreamcoder"
    try:
        for sheet in sheets:
            _fill(page := book.create_sheet(sheet.title), sheet)
            page.close()
        with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
            ExcelWriter(book, archive).write_data()
        return content.getvalue()
    except SerialisationError as error:  # How lxml tells of a full disk.
        raise OSError(f"the temporary folder has no room: {error}") from error
    finally:
        # openpyxl streams each sheet to a temporary file. Left open, that ends in a traceback.
        for page in book.worksheets:
            for stream in page._rows, page._writer:
                with suppress(Exception):
                    stream.close()


def _width(sheet: Sheet, index: int, name: str) -> int:
    cells = [row[index] for row in sheet.rows[:200]]
    lengths = (6 if isinstance(cell, float) else len(cell_text(cell)) for cell in cells)
    return sheet.widths.get(name) or min(max([len(name) + 2, *lengths]) + 2, _WIDEST)


def _lines(cell: object, width: int) -> int:
    parts = cell.split("\n") if isinstance(cell, str) else []
    return sum(math.ceil(len(part) / max(width - 2, 1)) or 1 for part in parts)


def shows_whole(text: str, width: int) -> bool:
    """Whether a row can be tall enough for the text in a column of this width."""
    return _lines(text, width) <= _MOST_LINES


def _fill(page: Any, sheet: Sheet) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.comments import Comment
    from openpyxl.formatting.rule import FormulaRule
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter as letter

    def style(**attributes: object) -> Any:
        cell: Any = WriteOnlyCell(page)
        for name, value in attributes.items():
            setattr(cell, name, value)
        return cell._style

    def styled(value: object, look: Any, note: str | None = None) -> Any:
        cell: Any = WriteOnlyCell(page)
        cell._style = copy(look)
        if note:
            cell.comment = Comment(note, "dreamcoder", 40 + 20 * _lines(note, 55), 420)
        if isinstance(value, list | dict) or getattr(value, "tzinfo", None):
            value = cell_text(value)
        cell.value = (escaped(value) or None) if isinstance(value, str) else value
        if isinstance(value, str) and value:
            cell.data_type = "s"
            if value[0] in "=+-@":
                cell.quotePrefix = True  # It stays text when it is edited, too.
        elif isinstance(value, dt.datetime) and value.time() == dt.time():
            cell.number_format = "yyyy-mm-dd"
        return cell

    top, last = 2 if sheet.heading else 1, letter(len(sheet.header))
    widths = [_width(sheet, index, name) for index, name in enumerate(sheet.header)]
    for index, width in enumerate(widths, 1):
        page.column_dimensions[letter(index)].width = width
        page.column_dimensions[letter(index)].hidden = sheet.header[index - 1] in sheet.hidden
    if sheet.locked:
        page.protection.enable()
        page.protection.autoFilter = False
        page.protection.formatColumns = page.protection.formatRows = False
    # A sheet that doesn't state its size is read to its end whenever openpyxl opens the file.
    page.calculate_dimension = lambda: f"A1:{last}{top + len(sheet.rows)}"
    page.freeze_panes = f"{letter(sheet.frozen_columns + 1)}{top + 1}"
    if sheet.filtered:
        page.auto_filter.ref = f"A{top}:{last}{top + max(len(sheet.rows), 1)}"
    for (column, start), colour in sheet.marks.items():
        watched = f"${letter(sheet.header.index(column) + 1)}{top + 1}"
        test = f'LEFT({watched},{len(start)})="{start}"'
        rule = FormulaRule(formula=[test], fill=PatternFill(bgColor=colour))
        page.conditional_formatting.add(f"A{top + 1}:{last}{limits.EXCEL_ROWS}", rule)

    if sheet.heading:
        page.append([styled(sheet.heading, style(font=Font(name="Calibri", size=11, italic=True)))])
    white = Font(name="Calibri", size=11, bold=True, color="FFFFFF")
    label = style(font=white, fill=PatternFill("solid", fgColor="2F4F6F"))
    page.append([styled(name, label, sheet.notes.get((None, name))) for name in sheet.header])
    wrapped = Alignment("left", "top", wrap_text=True)
    formats = (sheet.formats.get(name, "General") for name in sheet.header)
    looks = [style(alignment=wrapped, number_format=own) for own in formats]
    for number, row in enumerate(sheet.rows, top + 1):
        # Not every program fits a row to its wrapped text when it opens a file.
        if (lines := max(map(_lines, row, widths))) > 1:
            page.row_dimensions[number].height = _LINE_HEIGHT * min(lines, _MOST_LINES)
        notes = (sheet.notes.get((number - top - 1, name)) for name in sheet.header)
        page.append([styled(*cell) for cell in zip(row, looks, notes, strict=True)])
