"""Telling the sheets that dreamcoder wrote from a user's own, whatever those are called."""

import re
from pathlib import Path
from typing import Any

from dreamcoder.files.formats.excel_reader import open_workbook
from dreamcoder.files.formats.table import cell_text

ABOUT, LONG_REPORTS = "About", "Long reports"
#: The sheets that are made anew from the record. Not every workbook has the occasional ones.
OCCASIONAL = "Events", "Skipped", LONG_REPORTS, "Paper table", "Frequent characters"
REBUILT = ABOUT, "Characters", "Emotions", "Summary", "Names", *OCCASIONAL
#: How the heading of a sheet begins that can be made again from the record.
DERIVED = "Derived from the Dreams sheet"
_HEADING = re.compile(r"Derived from the .+ sheet\b")


def titles_for(title: str) -> tuple[str, str]:
    """A sheet's title, and the one that it takes where a user's sheet has that."""
    return title, f"{title} (dreamcoder)"


def is_derived(sheet: Any) -> bool:
    first = [cell_text(cell) for (cell,) in sheet.iter_rows(1, 2, 1, 1, values_only=True)]
    return first == ["item", "dreamcoder"] or bool(first and _HEADING.match(first[0]))


def derived_titles(path: Path) -> list[str]:
    with open_workbook(path) as book:
        return [sheet.title for sheet in book.worksheets if is_derived(sheet)]


def about_cells(path: Path) -> dict[str, object]:
    """The labelled lines of our About sheet, if the workbook has one."""
    with open_workbook(path) as book:
        for sheet in book.worksheets:
            if sheet.title in titles_for(ABOUT) and is_derived(sheet):
                return dict(sheet.iter_rows(max_col=2, values_only=True))
    return {}
