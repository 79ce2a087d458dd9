"""Delimited text as a table, parted by whichever separator gives it a header."""

import re
from itertools import islice

from dreamcoder.files.formats.delimited import NO_SEPARATOR, quote_speech, rejoined, split_rows
from dreamcoder.files.formats.table import Row, Table, cell_text
from dreamcoder.files.layout.header import HEADER_SEARCH, build_table, find_header, stray_report
from dreamcoder.files.layout.names import ROLES, has_role

_SEPARATORS = ",;\t|"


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
    return (
        roles,
        even if below or roles or header[0] in text[: len(header[0]) + 2] else 0,
        len(header),
    )


def read_delimited(text: str, name: str) -> Table:
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):
        separator, text = declared[1], "\n" + text[declared.end() :]
    elif (padded := re.match(r"(\w[\w ]*)([,;\t])\2*\r?\n", text)) and has_role(padded[1], "text"):
        separator = padded[2]
    else:
        separator = max((*_SEPARATORS, NO_SEPARATOR), key=lambda own: _fit(text, own))
    text = quote_speech(text) if separator == NO_SEPARATOR else text
    rows = list(split_rows(text, separator, name, strict=True))
    label, *others = map(cell_text, rows[0][1] if rows else [""])
    single = has_role(label, "text") and not any(others)
    return build_table(name, rejoined(rows, separator) if single else rows, ragged_is_error=True)


def is_table(text: str, *, piped: bool) -> bool:
    """Whether text has known names or cells on every line, as neither prose nor a journal has."""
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
    single = piped and has_role(first, "text") and not re.search(r"\n\s*\n|^[\d#]", rest or "#")
    return single or bool(re.match(r'"?sep=.', text))
