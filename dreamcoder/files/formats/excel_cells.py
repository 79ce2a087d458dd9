"""Setting cells on a sheet of an existing workbook. Each keeps its colours and its comment."""

from collections.abc import Mapping
from typing import Any

from lxml import etree
from openpyxl.utils import get_column_letter as letter
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.excel_package import MAIN, Package, child
from dreamcoder.files.formats.excel_writer import check_fits, escaped
from dreamcoder.files.formats.table import cell_text, is_blank

#: New values by row and column, both counted from 1.
Changes = Mapping[int, Mapping[int, object]]

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_SHEET = "sheetPr", "dimension", "sheetViews", "sheetFormatPr", "cols"
_WRAPPED = (
    f'<xf xmlns="{MAIN[1:-1]}" numFmtId="0" fontId="0" fillId="0" borderId="0" applyAlignment="1">'
    '<alignment horizontal="left" vertical="top" wrapText="1"/></xf>'
)


def set_cells(book: Package, title: str, changes: Changes, header_row: int) -> None:
    """The rows must exist. A new cell of the header looks like the one before it."""
    sheet = book.tree(book.sheets[title])
    wrapped, number = book.add_style("cellXfs", etree.fromstring(_WRAPPED)), 0
    for row in sheet.iterfind(f"{MAIN}sheetData/{MAIN}row"):
        if (number := int(row.get("r", number + 1))) not in changes:
            continue
        check_fits(f"Sheet '{title}', row {number}", changes[number].values())
        row.attrib.pop("spans", None)
        cells, column = {}, 0
        for cell in row.iterfind(MAIN + "c"):
            column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
            cell.set("r", f"{letter(column)}{number}")
            cells[column] = cell
        for column, value in sorted(changes[number].items()):
            if column not in cells:
                before = [cells[other] for other in sorted(cells) if other < column]
                like = before[-1] if before and number == header_row else row
                place = {"r": f"{letter(column)}{number}", "s": like.get("s", wrapped)}
                cells[column] = row.makeelement(MAIN + "c", place)
                row.insert(len(before), cells[column])
            _set(cells[column], value, title)


def _set(cell: Any, value: object, title: str) -> None:
    if cell.find(MAIN + "f") is not None:
        raise DreamcoderError(
            f"Cell {cell.get('r')} of sheet '{title}' has to change, but holds a formula. "
            "Paste that column as values, or write a .csv file."
        )
    cell.attrib.pop("t", None)
    del cell[:]
    if isinstance(value, float):
        etree.SubElement(cell, MAIN + "v").text = str(value)
    elif not is_blank(value):
        cell.set("t", "inlineStr")
        text = etree.SubElement(etree.SubElement(cell, MAIN + "is"), MAIN + "t")
        text.text = escaped(cell_text(value))
        text.set(_SPACE, "preserve")


def _edges(area: Any) -> list[int]:
    return [edge or 1 for edge in range_boundaries(area.get("ref"))]


def take_in(
    book: Package, title: str, header_row: int, last_row: int, labels: Mapping[int, str]
) -> None:
    """Stretches the sheet's filter or Excel table over added rows and the columns of `labels`.

    Else sorting it would part the codes from their reports.
    """
    part = book.sheets[title]
    sheet, tables = book.tree(part), [book.tree(table) for _, table in book.related(part, "/table")]

    def stretch(area: Any) -> None:
        left, top, right, bottom = _edges(area)
        end = f"{letter(max([right, *labels]))}{max(bottom, last_row)}"
        area.set("ref", f"{letter(left)}{top}:{end}")

    for area in sheet.iterfind(MAIN + "dimension"):
        stretch(area)
    for area in sheet.iterfind(MAIN + "autoFilter"):
        if _edges(area)[1] == header_row:
            stretch(area)
            book.name_filter(title, area.get("ref"))
    for table in tables:
        left, top, right, _ = _edges(table)
        columns = table.find(MAIN + "tableColumns")
        for column, label in sorted(labels.items()) if top == header_row else ():
            if column == right + 1:
                right, number = column, max(int(known.get("id")) for known in columns) + 1
                etree.SubElement(columns, MAIN + "tableColumn", id=str(number))
            if left <= column <= right:
                columns[column - left].set("name", label)
        columns.set("count", str(len(columns)))
        for area in table.iter(MAIN + "table", MAIN + "autoFilter"):
            area.set("ref", f"{letter(left)}{top}:{letter(right)}{_edges(area)[3]}")
    for column in sorted(labels):
        widths = child(sheet, "cols", _SHEET)
        if all(int(known.get("max")) < column for known in widths):
            span = dict.fromkeys(("min", "max"), str(column))
            etree.SubElement(widths, MAIN + "col", span, width="24", customWidth="1")
