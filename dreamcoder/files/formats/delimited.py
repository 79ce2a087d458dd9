"""CSV and TSV: reading whatever the separator, and writing what is safe to open in Excel."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TextIO

from dreamcoder.errors import DreamcoderError
from dreamcoder.files import limits
from dreamcoder.files.formats.table import (
    HEADER_SEARCH,
    Row,
    Table,
    build_table,
    cell_text,
    find_header,
    stray_report,
)
from dreamcoder.files.layout.names import ROLES, has_role

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\0"
_SAMPLE = 1_000_000
#: A line that opens with a quotation, as against a quoted cell.
_SPEECH = re.compile(r'^"[^"\r\n]+"[ ,.][^\r\n]*\w[^\r\n]*', re.MULTILINE)
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_NUMBER = re.compile(r"'*-\d+(?:[.,]\d+)?(?:e[+-]?\d+)?")

csv.field_size_limit(limits.FILE_BYTES)


def _rows(text: str, separator: str, name: str, *, strict: bool) -> Iterator[Row]:
    # Hand-typed files put a space after the separator, even before a quote.
    spaced = separator != _NO_SEPARATOR and f"{separator} " in text.lstrip().partition("\n")[0]
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, strict=strict, skipinitialspace=spaced
    )
    number = count = 0
    try:
        for number, cells in enumerate(reader, 1):
            if "".join(cells).strip():
                count += 1
                limits.check_rows(name, count)
                yield number, cells
    except csv.Error as error:
        raise DreamcoderError(
            f"{name}, row {number + 1}: a double quote opens a cell but doesn't close it. "
            "Mend the quotes (a quote inside a cell is typed twice), or save the file from Excel."
        ) from error


def _fit(text: str, separator: str) -> tuple[int, float, int] | None:
    """How well a separator parts the header and the rows below it; None if not at all."""
    rows = list(islice(_rows(text[:_SAMPLE], separator, "", strict=False), HEADER_SEARCH))
    if not rows:
        return None
    start = find_header(rows)
    header = [cell_text(cell) for cell in rows[start][1]]
    roles = sum(has_role(cell, *ROLES) for cell in header)
    if separator == _NO_SEPARATOR:
        alone = roles and not set(header[0]) & set(_SEPARATORS)
        return int(bool(alone)), 0.5, 1
    if len(header) < 2 or stray_report(header):
        return None
    below = rows[start + 1 :] or rows
    even = sum(len(cells) == len(header) for _, cells in below) / len(below)
    return roles, even if roles or not start or even == 1 else 0, len(header)


def find_separator(text: str) -> str:
    """The separator, or NUL for a table of one column, whose commas split nothing."""
    if (padded := re.match(r"(\w[\w ]*)([,;\t])\2*\r?\n", text)) and has_role(padded[1], "text"):
        return padded[2]
    fits = {s: fit for s in (*_SEPARATORS, _NO_SEPARATOR) if (fit := _fit(text, s))}
    return max(fits, key=lambda separator: fits[separator], default=",")


def read_delimited(text: str, name: str, separator: str | None = None) -> Table:
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):
        separator, text = declared[1], "\n" + text[declared.end() :]
    separator = separator or find_separator(text)
    if separator == _NO_SEPARATOR:
        text = _SPEECH.sub(lambda line: '"' + line[0].replace('"', '""') + '"', text)
    rows = list(_rows(text, separator, name, strict=True))
    return build_table(name, _rejoined(rows, separator), ragged_is_error=True)


def _rejoined(rows: list[Row], separator: str) -> list[Row]:
    """A single column of reports that a spreadsheet split at its commas, made whole again."""
    label, *others = map(cell_text, rows[0][1] if rows else [""])
    if any(others) or not has_role(label, "text"):
        return rows
    if not all(cell[:1] in ("", " ") for _, cells in rows for cell in map(cell_text, cells[1:])):
        return rows
    return [(n, [separator.join(map(cell_text, cells)).rstrip(separator)]) for n, cells in rows]


def _needs_guard(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _NUMBER.fullmatch(text)


def guard(text: str) -> str:
    """An apostrophe before what Excel would take for a formula. `unguard` undoes it exactly."""
    return "'" + text if _needs_guard(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _needs_guard(text) else text


def write_csv(stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    # A bare carriage return would end the row, and the writer only quotes its own line ending.
    quoting = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerow(map(guard, header))
    for row in rows:
        cells = [guard(cell_text(cell)) for cell in row]
        (quoting if any("\r" in cell for cell in cells) else writer).writerow(cells)
