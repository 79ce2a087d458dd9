"""A grid of cells as a table: its header is found, and rows that aren't data are set aside."""

import re
from collections.abc import Sequence

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.delimited import check_widths
from dreamcoder.files.formats.table import Row, Table, cell_text, filled, is_blank, tabulate
from dreamcoder.files.layout.names import ROLES, has_role, normal

HEADER_SEARCH = 40
_FIRST_PERSON = re.compile(r"\b(?:i|my|me|we|was|were)\b", re.IGNORECASE)
_PROMPT = re.compile(r"\?\W*$|\b(?:your|please|describe)\b|^(?:tell|write|what) ", re.IGNORECASE)
_NAMING = "dream|report|text|respon|answer|narrat|descri"
_LABEL = re.compile(rf"(?i)^(?!an? ).*(?:{_NAMING}|nightmare|_)")
#: The words of a name that no report would be, however short.
PLAIN_NAME = re.compile(
    rf"(?:\b(?:my|\w|\d+|(?:{_NAMING}|entr|story|body|diary)\w*)\b ?)+|.*\b(?:your?|what)\b.*"
)
DENIAL = re.compile(r"(?i)(?:i )?(?:no|none|nothing|forgot|\w+n.?t)(?:$| (?:dream|rec|rem|mem))")
_SENTENCE = re.compile(r"\w\W+(?:\w+\W+){2}\w+[.!]|\bI \w+ \w")
_FIGURE = re.compile(r"\d[\d\W]*")
_SURVEY_LABELS = {"responseid", "startdate", "enddate", "recordeddate", "openendedresponse"}
_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|mean|average)[\W\d]*", re.IGNORECASE)


def reads_like_a_report(cell: str) -> bool:
    told = len(cell.split()) >= 5 and _FIRST_PERSON.search(cell)
    return bool(told and (re.search(r"\bI \w+", cell) or not _PROMPT.search(cell)))


def stray_report(header: Sequence[object], below: Sequence[Row] = ()) -> str | None:
    """The cell that shows a row to be data, since it reads like the cells below it."""
    cells = [cell_text(cell).strip() for cell in header]
    if any(has_role(cell, *ROLES) for cell in cells if len(cell.split()) < 5 or cell[-1] == "?"):
        return None  # "I felt in control" beside a known name is a survey's item.
    for index, cell in enumerate(cells):
        column = [c for n, own in below[:20] for c in filled((n, own[index : index + 1]))]
        prose = not column or any(len(other.split()) > 4 for other in column)
        told = len(cell.split()) > 2 + bool(cells[1:]) or cell.endswith((".", "!"))
        told = told and not _PROMPT.search(cell) and not _LABEL.search(cell)
        figures = column and all(map(_FIGURE.fullmatch, [cell, *column]))
        recurs = cells[1:] and cell in column and not any(filled(row) == cells for row in below)
        if (
            figures
            or recurs
            or (prose and (told or reads_like_a_report(cell) or DENIAL.match(cell)))
        ):
            return cell
    return None


def names_content(cells: Sequence[str]) -> bool:
    return any(has_role(cell, "text", "characters", "emotions") for cell in cells)


def find_header(rows: Sequence[Row]) -> int:
    """The index of the header among rows that aren't empty. Narrow rows above it are a title."""
    top = [filled(row) for row in rows[:HEADER_SEARCH]]
    width = max(map(len, top))
    corner = width == 2 and is_blank(rows[0][1][0]) and not rows[0][1][2:]  # An unnamed index.
    wide = (len(own) > width / 2 or ((own[1:] or corner) and names_content(own)) for own in top)
    first = next(index for index, is_wide in enumerate(wide) if is_wide)
    # A title of two cells, or group labels over the real names, can be wide enough to mislead.
    for index, cells in enumerate(top[first : first + 8], first):
        if any(map(reads_like_a_report, cells)) and not names_content(cells):
            break
        wider = len(cells) > len(top[first]) or (width == 1 and not names_content(top[first]))
        labels = not any(cell.replace(".", "").isdigit() for cell in cells)
        if wider and labels and names_content(cells):
            return index
    return first


def build_table(name: str, grid: Sequence[Row], *, ragged_is_error: bool = False) -> Table:
    """`ragged_is_error` refuses a row with more cells than the header: its text was split."""
    grid = [row for row in grid if not all(map(is_blank, row[1]))]
    if not grid:
        raise DreamcoderError(f"{name} is empty. Check that it was saved.")
    told = [len(list(filter(_SENTENCE.search, filled(row)))) for row in grid[:HEADER_SEARCH]]
    along = grid[told.index(max(told))]
    if sum(told) == max(told) > 1 and (not grid[1:] or has_role(filled(along)[0], "text")):
        raise DreamcoderError(
            f"{name}: the reports lie along one row, row {along[0]}. Give each its own row, "
            "under a header such as 'text' (in Excel: copy, Paste Special, Transpose)."
        )
    header, *rows = grid[(start := find_header(grid)) :]
    if report := stray_report(header[1], rows):
        raise DreamcoderError(
            f"{name} has no header: row {header[0]} ('{report[:40]}...') reads like those below, "
            "and a table needs a header. Add a first row of names, with 'text' for the reports."
        )
    check_widths(name, rows if ragged_is_error else (), len(header[1]))
    names, top = filled(header), [filled(row) for row in rows[:2]]
    survey = max((i + 1 for i, c in enumerate(top) if c[0].startswith('{"ImportId"')), default=0)
    survey = survey or int(bool(top and _SURVEY_LABELS & set(map(normal, top[0]))))
    again = {n for n, c in rows if names[0] in str(c[:3]) and filled((n, c)) == names}
    data, closing = [row for row in rows[survey:] if row[0] not in again], []
    while data and names[1:] and _TOTAL.fullmatch(" ".join(filled(data[-1]))):
        closing.append(data.pop())
    table = tabulate(name, header, data, rows[0][1] if survey else ())
    table.passed = [" ".join(filled(row)) for row in (*grid[:start], *closing)]
    table.passed += [f"a further header in row {n}" for n in (*dict(rows[:survey]), *sorted(again))]
    return table
