"""Which sheet of a workbook holds the dreams, and which sheets we wrote ourselves."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from dreamcoder.errors import DreamcoderError, listing, warning
from dreamcoder.files.formats.excel_reader import (
    first_cell,
    hidden_columns,
    open_workbook,
    read_grid,
)
from dreamcoder.files.formats.table import Table, cell_text
from dreamcoder.files.layout.header import build_table
from dreamcoder.files.layout.names import find_name
from dreamcoder.files.own_sheets import is_derived

RECORD_SHEET = "Dreams"
#: How the heading of a sheet begins that can be made again from the record.
DERIVED = "Derived from the Dreams sheet"


def _is_derived(sheet: Any) -> bool:
    return sheet.title == "About" or cell_text(first_cell(sheet)).startswith(DERIVED)


def read_sheet(path: Path, wanted: str | None, promise: Callable[[Table], int]) -> Table:
    """The sheet that is named, else `Dreams`, else the one that `promise` rates highest."""
    with open_workbook(path) as book:
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        title = find_name(list(sheets), wanted or RECORD_SHEET)
        if wanted and not title:
            raise DreamcoderError(f"{path} has no sheet '{wanted}'. It has: {listing(sheets)}.")
        others = [title for title, sheet in sheets.items() if not is_derived(sheet)]
        titles = [title] if title else [t for t in others if sheets[t].sheet_state == "visible"]
        grids = {title: read_grid(sheets[title], str(path)) for title in titles}
        hidden = {title: hidden_columns(sheets[title]) for title in titles}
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
    unread = [title for title in others if title != best[0]]
    if unread and not wanted:
        tables[best[0]].notes.append(
            warning(f"the other sheets are not read: {listing(unread)} (--sheet).")
        )
    table = tables[best[0]]
    table.sheet = best[0]
    places = zip(table.header, table.places, strict=True)
    table.hidden = [name for name, place in places if place in hidden[table.sheet]]
    return table


def users_sheets(path: Path) -> list[str]:
    """The titles of the sheets that a rebuilt workbook would lack."""
    with open_workbook(path) as book:
        ours = [sheet.title for sheet in book.worksheets if _is_derived(sheet)]
        return [title for title in book.sheetnames if title not in (RECORD_SHEET, *ours)]


def read_about(path: Path) -> dict[str, object]:
    """The labelled lines of a workbook's About sheet, if it has one."""
    with open_workbook(path) as book:
        rows = read_grid(book["About"], str(path)) if "About" in book.sheetnames else []
    return {str(cells[0]): cells[1] for _, cells in rows if len(cells) > 1}
