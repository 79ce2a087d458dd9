"""A grid of cells as a table: its header is found, and rows that aren't data are set aside."""

import re
from collections.abc import Sequence

from dreamcoder.errors import DreamcoderError, plural
from dreamcoder.files import limits
from dreamcoder.files.formats.table import Row, Table, cell_text, is_blank
from dreamcoder.files.layout.names import ROLES, has_role, normal

HEADER_SEARCH = 40
_FIRST_PERSON = re.compile(r"\b(?:i|my|me|we|was|were)\b", re.IGNORECASE)
_QUESTION = re.compile(r"\?|\b(?:you|your|please|describe)\b", re.IGNORECASE)
_SURVEY_LABELS = {"responseid", "startdate", "enddate", "recordeddate", "openendedresponse"}
_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|mean|average)[\W\d]*", re.IGNORECASE)


def _filled(row: Row) -> list[str]:
    return [cell_text(cell).strip() for cell in row[1] if not is_blank(cell)]


def reads_like_a_report(cell: str) -> bool:
    return (
        len(cell.split()) >= 5 and bool(_FIRST_PERSON.search(cell)) and not _QUESTION.search(cell)
    )


def stray_report(header: Sequence[str]) -> str | None:
    """The dream in a row that is no header. "I felt in control" beside a known name is an item."""
    named = any(has_role(cell, *ROLES) for cell in header if len(cell) < 30)
    return None if named else next(filter(reads_like_a_report, header), None)


def names_content(cells: Sequence[str]) -> bool:
    return any(has_role(cell, "text", "characters", "emotions") for cell in cells)


def find_header(rows: Sequence[Row]) -> int:
    """The index of the header among rows that aren't empty. Narrow rows above it are a title."""
    top = [_filled(row) for row in rows[:HEADER_SEARCH]]
    width = max(map(len, top))
    first = next(
        index
        for index, cells in enumerate(top)
        if len(cells) > width / 2 or (len(cells) > 1 and names_content(cells))
    )
    if names_content(top[first]) and len(top[first]) == width:
        return first
    # A title of two cells, or group labels over the real names, can be wide enough to mislead.
    for index, cells in enumerate(top[first : first + 8], first):
        if stray_report(cells):
            break
        wider = len(cells) > len(top[first]) or (width == 1 and index > first)
        labels = not any(cell.replace(".", "").isdigit() for cell in cells)
        if wider and labels and names_content(cells):
            return index
    return first


def build_table(name: str, grid: Sequence[Row], *, ragged_is_error: bool = False) -> Table:
    """`ragged_is_error` refuses a row with more cells than the header: its text was split."""
    grid = [row for row in grid if not all(map(is_blank, row[1]))]
    if not grid:
        raise DreamcoderError(f"{name} is empty. Check that it was saved.")
    start = find_header(grid)
    number, labels = grid[start]
    if report := stray_report(_filled(grid[start])):
        raise DreamcoderError(
            f"{name} has no header: row {number} ('{report[:40]}...') reads like a dream. "
            "Add a first row that names the columns, such as 'text'."
        )
    notes = [f"the header is in row {number}; what stands above it is not read."] if start else []
    rows = _data_rows(_filled(grid[start]), grid[start + 1 :], notes)
    limits.check_rows(name, len(rows))
    width = max([len(labels), *(len(cells) for _, cells in rows)])
    if ragged_is_error and width > len(labels):
        _refuse_ragged(name, rows, len(labels))
    rows = [(n, c if len(c) == width else [*c, *[None] * (width - len(c))]) for n, c in rows]
    names = [cell_text(label).strip() for label in labels] + [""] * (width - len(labels))
    kept = [i for i in range(width) if names[i] or not all(is_blank(c[i]) for _, c in rows)]
    if len(kept) < width:
        rows = [(n, [cells[i] for i in kept]) for n, cells in rows]
    table = Table(name, [], rows, notes, header_row=number, places=kept)
    for index in kept:
        label = unique = names[index] or f"column_{index + 1}"
        copy = 1
        while unique in table.header:
            copy += 1
            unique = f"{label}_{copy}"
            table.repeated.append(label)
        table.header.append(unique)
    return table


def _refuse_ragged(name: str, rows: list[Row], width: int) -> None:
    for number, cells in rows:
        if not all(map(is_blank, cells[width:])):
            raise DreamcoderError(
                f"{name}, row {number} has {len(cells)} cells but the header has {width}. "
                "Put text that holds the separator in double quotes, or save the file from Excel."
            )


def _data_rows(header: list[str], rows: Sequence[Row], notes: list[str]) -> list[Row]:
    """The rows without a survey's extra header rows, repeats of the header and a closing total."""
    top = [_filled(row) for row in rows[:2]]
    survey = max(
        (i + 1 for i, cells in enumerate(top) if cells[0].startswith('{"ImportId"')), default=0
    )
    if not survey and top and _SURVEY_LABELS & set(map(normal, top[0])):
        survey = 1
    if survey:
        notes.append("the survey's further header rows are not dreams.")
    first = header[0]
    kept = [
        row
        for row in rows[survey:]
        if not (
            any(isinstance(c, str) and first in c for c in row[1][:3]) and _filled(row) == header
        )
    ]
    if repeats := len(rows) - survey - len(kept):
        notes.append(f"left out {plural(repeats, 'repeat')} of the header.")
    while kept and len(header) > 1 and _TOTAL.fullmatch(" ".join(_filled(kept[-1]))):
        notes.append(f"row {kept.pop()[0]} is a total, not a dream.")
    return kept
