"""CSV and TSV: splitting text into cells, and writing what is safe to open in Excel."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TextIO

from dreamcoder.errors import DreamcoderError
from dreamcoder.files import limits
from dreamcoder.files.formats.table import Row, Table, cell_text, is_blank

#: Stands for the separator in a table of one column, whose commas split nothing.
NO_SEPARATOR = "\0"
_SPEECH = re.compile(r'^"[^"\r\n]+"[ .,][^\r\n"][^\r\n]*\w[^\r\n]*', re.MULTILINE)
_NEGATIVE = r"-\d+(?:[.,]\d+)?(?:e[+-]?\d+)?\Z"
_FORMULA = re.compile(rf"'*(?!{_NEGATIVE})(?:\s*[=+\-@]|[\t\r])")
#: Cells of fewer letters than this mostly repeat, and are held once.
_SHORT = 16

csv.field_size_limit(limits.FILE_BYTES)


def split_rows(text: str, separator: str, name: str, *, strict: bool) -> Iterator[Row]:
    # Hand-typed files put a space after the separator, even before a quote.
    spaced = separator != NO_SEPARATOR and f"{separator} " in text.lstrip().partition("\n")[0]
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, strict=strict, skipinitialspace=spaced
    )
    number = count = 0
    try:
        for number, cells in enumerate(reader, 1):
            if "".join(cells).strip():
                count += 1
                limits.check_rows(name, count, with_header=True)
                yield number, [sys.intern(cell) if len(cell) < _SHORT else cell for cell in cells]
    except csv.Error as error:
        raise DreamcoderError(
            f"{name}, row {number + 1}: a double quote opens a cell but doesn't close it. "
            "Mend the quotes (a quote inside a cell is typed twice), or save the file from Excel."
        ) from error


def check_widths(name: str, rows: Iterable[Row], width: int) -> None:
    for number, cells in rows:
        if not all(map(is_blank, cells[width:])):
            raise DreamcoderError(
                f"{name}, row {number} has {len(cells)} cells but the header has {width}. "
                "Put text that holds the separator in double quotes, or save the file from Excel."
            )


def quote_speech(text: str) -> str:
    """Lines of a single column that open with a quotation, as against a quoted cell, in quotes."""
    return _SPEECH.sub(lambda line: '"' + line[0].replace('"', '""') + '"', text)


def rejoined(rows: list[Row], separator: str) -> list[Row]:
    """A single column that a spreadsheet split at its commas, made whole again."""
    if not all(cell_text(cell)[:1] in ("", " ") for _, cells in rows for cell in cells[1:]):
        return rows
    return [(n, [separator.join(map(cell_text, cells)).rstrip(separator)]) for n, cells in rows]


def guard(text: str) -> str:
    """An apostrophe before what Excel would take for a formula. `unguard` undoes it exactly."""
    return "'" + text if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def unguarded(table: Table) -> Table:
    rows: list[Row] = [(n, [c and unguard(str(c)) for c in cells]) for n, cells in table.rows]
    return replace(table, header=list(map(unguard, table.header)), rows=rows)


def write_csv(stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    # A bare carriage return would end the row, and the writer only quotes its own line ending.
    quoting = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerow(map(guard, header))
    for row in rows:
        cells = [guard(cell) if isinstance(cell, str) else cell_text(cell) for cell in row]
        (quoting if "\r" in "".join(cells) else writer).writerow(cells)
