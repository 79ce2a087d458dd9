"""The table in a file of any format: on the right sheet, or parted by the right separator."""

import re
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats import delimited
from dreamcoder.files.formats.delimited import NO_SEPARATOR, split_rows
from dreamcoder.files.formats.excel_reader import open_workbook, read_grid
from dreamcoder.files.formats.jsonl import JSON_START, read_json
from dreamcoder.files.formats.source import name_of, opening, read_text
from dreamcoder.files.formats.spss import read_sav
from dreamcoder.files.formats.table import Row, Table, cell_text
from dreamcoder.files.layout.columns import holds_reports, is_coded_table
from dreamcoder.files.layout.header import HEADER_SEARCH, build_table, find_header, stray_report
from dreamcoder.files.layout.names import ROLES, find_name, has_role, normal
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.own_sheets import is_derived
from dreamcoder.messages import listing

RECORD_SHEET = "Dreams"
EXCEL = (".xlsx", ".xlsm")
SPSS = (".sav", ".zsav")
TEXT = (".txt", ".text", ".md", ".markdown", "")
_JSON = (".jsonl", ".ndjson", ".json")
_SEPARATORS = ",;\t|"


def read_table(
    path: Path, options: ReadOptions, promise: Callable[[Table, ReadOptions], int] = holds_reports
) -> Table:
    """`promise` rates how likely each sheet of a workbook is to be the one that is meant."""
    suffix = path.suffix.lower()
    with opening(path):
        if suffix in EXCEL:
            return _read_sheet(path, options.sheet, lambda t: promise(t, options) if t.rows else 0)
        if suffix in SPSS:
            return read_sav(path)
        if suffix not in (".csv", ".tsv", ".tab", *_JSON, *TEXT):
            raise DreamcoderError(
                f"Can't read {suffix} files such as {path}. Save it as .xlsx, .csv or .txt "
                "(.tsv, .json, .jsonl, .sav, DreamBank's .xml and journals in .docx are read too)."
            )
        text = read_text(path, options.encoding)
    return read_json(text, name_of(path)) if suffix in _JSON else text_table(text, name_of(path))


def _read_sheet(path: Path, wanted: str | None, promise: Callable[[Table], int]) -> Table:
    """The sheet that is named, else `Dreams`, else the one that `promise` rates highest."""
    tables, failures = list[Table](), []
    with open_workbook(path) as book:
        first = find_name(titles := [s.title for s in book.worksheets], wanted or RECORD_SHEET)
        if wanted and not first:
            raise DreamcoderError(f"{path} has no sheet '{wanted}'. It has: {listing(titles)}.")
        others = [t for t in titles if t != first and not wanted and not is_derived(book[t])]
        shown = [title for title in others if book[title].sheet_state == "visible"]
        for title in [first, *shown] if first else shown:
            try:
                grid, hidden = read_grid(book[title], str(path))
                table = build_table(f"{path}, sheet '{title}'", grid)
            except DreamcoderError as error:
                if title == first:
                    raise
                failures.append(error)
                continue
            table.place_in(title, hidden)
            if not (first and tables) or (table.header == tables[0].header and table.rows):
                tables.append(table)  # Beside `Dreams`, only its like could hold more of them.
            if title == first and is_coded_table(table):
                break
    rating = [1 if first or len(tables) + len(failures) == 1 else promise(t) for t in tables]
    if not any(rating) and (failures or not tables):
        raise failures[0] if failures else DreamcoderError(f"{path} has no sheet of reports.")
    best, *rivals = (t for t, own in zip(tables, rating, strict=True) if own == max(rating))
    if rivals:
        problem = f"could hold the dreams: {listing(table.sheet for table in (best, *rivals))}"
        raise DreamcoderError(f"{path} has several sheets that {problem}. Choose one with --sheet.")
    best.passed += [f"sheet '{title}'" for title in others if title != best.sheet]
    return best


def _top(text: str, separator: str) -> tuple[list[str], list[Row]]:
    """The header that a separator gives, and the first rows below it."""
    rows = list(islice(split_rows(text[: 10**6], separator, "", strict=False), HEADER_SEARCH))
    start = find_header(rows) if rows else 0
    return list(map(cell_text, rows[start][1])) if rows else [""], rows[start + 1 :]


def _fit(text: str, separator: str) -> tuple[int, float, int]:
    """How many known names a separator finds, how evenly it parts the rows, and into how many."""
    header, below = _top(text, separator)
    roles = sum(has_role(cell, *ROLES) for cell in header)
    if separator == NO_SEPARATOR:
        return int(bool(roles) and not set(header[0]) & set(_SEPARATORS)), 0.5, 1
    even = sum(len(cells) == len(header) for _, cells in below) / len(below) if below else 1
    if len(header) < 2 or (even < 1 and stray_report(header, below)):
        return -1, 0, 0
    credible = below or roles or header[0] in text[: len(header[0]) + 2]
    return roles, even if credible else 0, len(header)


def text_table(text: str, name: str) -> Table:
    if JSON_START.match(text):
        return read_json(text, name)
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):
        separator, text = declared[1], "\n" + text[declared.end() :]
    elif (padded := re.match(r"(\w[\w ]*)([,;\t])\2*\r?\n", text)) and has_role(padded[1], "text"):
        separator = padded[2]
    else:
        separator = max((*_SEPARATORS, NO_SEPARATOR), key=lambda own: _fit(text, own))
    text = delimited.quote_speech(text) if separator == NO_SEPARATOR else text
    rows = list(split_rows(text, separator, name, strict=True))
    label, *others = map(cell_text, rows[0][1] if rows else [""])
    single = has_role(label, "text") and not any(others)
    rows = delimited.rejoined(rows, separator) if single else rows
    table = build_table(name, rows, ragged_is_error=True)
    ours = set(map(normal, table.header)) >= {"characters", "coder", "scheme"}
    return delimited.unguarded(table) if ours else table


def is_table(text: str, *, piped: bool) -> bool:
    """Whether text has known names or cells on every line, as neither prose nor a journal has."""
    if JSON_START.match(text) or re.match(r'"?sep=.', text):
        return True
    for separator in _SEPARATORS:
        header, below = _top(text, separator)
        indented = not any(cells[0] for _, cells in below)
        if len(header) < 2 or indented or re.match(r"\s*#|.*[:.)]\s*$", header[0]):
            continue
        roles = sum(has_role(cell, *ROLES) for cell in header)
        seconds = [cell_text(c[1]) for c in (header, *(c for _, c in below)) if c[1:]]
        prose = separator in ",;" and f"{separator} {seconds[0].strip()}" in text[: 10**6]
        if roles > 1 or (not prose and len(seconds) > len(below) / (1 + roles)):
            return True
    # A pipe has no file name to tell a table of one column from a journal with a title.
    first, _, rest = text.strip().partition("\n")
    return piped and has_role(first, "text") and not re.search(r"\n\s*\n|^[\d#]", rest or "#")
