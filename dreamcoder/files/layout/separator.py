"""Delimited text as a table, parted by whichever separator gives it a header."""

import re
from itertools import islice

from dreamcoder.files.formats.delimited import NO_SEPARATOR, split_rows
from dreamcoder.files.formats.table import Row, Table, cell_text
from dreamcoder.files.layout.header import HEADER_SEARCH, build_table, find_header, stray_report
from dreamcoder.files.layout.names import ROLES, has_role

_SEPARATORS = ",;\t|"
_SAMPLE = 1_000_000
#: A line that opens with a quotation, as against a quoted cell.
_SPEECH = re.compile(r'^"[^"\r\n]+"[ ,.][^\r\n]*\w[^\r\n]*', re.MULTILINE)


def _top(text: str, separator: str) -> list[Row]:
    return list(islice(split_rows(text[:_SAMPLE], separator, "", strict=False), HEADER_SEARCH))


def _fit(text: str, separator: str) -> tuple[int, float, int] | None:
    """How well a separator parts the header and the rows below it; None if not at all."""
    if not (rows := _top(text, separator)):
        return None
    start = find_header(rows)
    header = [cell_text(cell) for cell in rows[start][1]]
    roles = sum(has_role(cell, *ROLES) for cell in header)
    if separator == NO_SEPARATOR:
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
    fits = {s: fit for s in (*_SEPARATORS, NO_SEPARATOR) if (fit := _fit(text, s))}
    return max(fits, key=lambda separator: fits[separator], default=",")


def read_delimited(text: str, name: str) -> Table:
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):
        separator, text = declared[1], "\n" + text[declared.end() :]
    else:
        separator = find_separator(text)
    if separator == NO_SEPARATOR:
        text = _SPEECH.sub(lambda line: '"' + line[0].replace('"', '""') + '"', text)
    rows = list(split_rows(text, separator, name, strict=True))
    return build_table(name, _rejoined(rows, separator), ragged_is_error=True)


def _rejoined(rows: list[Row], separator: str) -> list[Row]:
    """A single column of reports that a spreadsheet split at its commas, made whole again."""
    label, *others = map(cell_text, rows[0][1] if rows else [""])
    if any(others) or not has_role(label, "text"):
        return rows
    if not all(cell[:1] in ("", " ") for _, cells in rows for cell in map(cell_text, cells[1:])):
        return rows
    return [(n, [separator.join(map(cell_text, cells)).rstrip(separator)]) for n, cells in rows]


def has_header(text: str) -> bool:
    """Whether text that could be prose begins with the header of a table of several columns."""
    if re.match(r'"?sep=.', text):
        return True
    separator = find_separator(text)
    rows = _top(text, separator)
    if separator == NO_SEPARATOR or not rows:
        return False
    start = find_header(rows)
    header = [cell_text(cell) for cell in rows[start][1]]
    labels = [cell for cell in header if cell.strip()]
    # Not a numbered entry, a date, or the first of several `Key: value` lines.
    if len(labels) < 2 or stray_report(header) or re.match(r"\s*#?\d", labels[0]):
        return False
    if len(labels) == 2 and labels[0].rstrip().endswith(":"):
        return False
    if separator == "\t":
        return start < 10
    roles = [has_role(cell, *ROLES) for cell in labels]
    below = [len(cells) == len(header) for _, cells in rows[start + 1 :]]
    if any(cell.strip().isdecimal() for cell in labels) or not below:
        return False
    if separator != "|" and f"{separator} {labels[1].strip()}" in text[:_SAMPLE]:
        return sum(roles) > 1  # Prose has a space after its commas too.
    if any(roles):
        return sum(roles) > 1 or sum(below) > len(below) / 2
    return all(below) and all(len(cell.split()) < 5 for cell in labels)


def has_only_rows(text: str) -> bool:
    """Whether every line is parted into cells, as no prose is."""
    lines = [line.strip() for line in text[:_SAMPLE].splitlines() if line.strip()][:HEADER_SEARCH]
    shapes = r"[^|]+\|", r"[^\t]+\t", r"[^\s,;]+(?: [^\s,;]+)?[,;][^\s]"
    return len(lines) > 1 and any(all(re.match(shape, line) for line in lines) for shape in shapes)
