"""Which columns of a table hold the record: the codes, and what goes with them."""

import re

from dreamcoder.errors import DreamcoderError, Note, listing
from dreamcoder.files.formats.table import Table, cell_text, is_blank
from dreamcoder.files.layout import columns
from dreamcoder.files.layout.names import find_name, has_role, with_role
from dreamcoder.files.options import ReadOptions
from dreamcoder.records import CHECKED, OK, REVIEW, SKIPPED

STATUS = re.compile(rf"\s*({OK}|{REVIEW}|{CHECKED}|{SKIPPED})\b[\s:,.-]*(.*)", re.I | re.DOTALL)
_CODE = re.compile(r"\b(?:[1-8][a-z]{3}|(?-i:AN|AP|SD|CO|HA))\b", re.IGNORECASE)
_CATEGORIES = ("characters", "emotions")


def has_codes(table: Table) -> bool:
    return any(with_role(table.header, role) for role in _CATEGORIES)


def record_columns(table: Table, options: ReadOptions, note: Note) -> dict[str, str]:
    """The table's name for each column of the record that it has."""
    given = {"characters": options.characters_column, "emotions": options.emotions_column}
    found = {role: _column(table, role, given[role]) for role in _CATEGORIES}
    if not any(found.values()):
        raise DreamcoderError(
            f"{table.name} has no 'characters' or 'emotions' column (it has "
            f"{listing(table.header)}). Code it with `dreamcoder annotate`, or name the columns "
            "with --characters-column and --emotions-column."
        )
    for role, name in found.items():
        if name is None:
            note(f"{table.name}: no '{role}' column, so they count as not coded (--{role}-column).")
        elif name != role:
            note(f"{table.name}: {role} from '{name}'.")
    if not any(given.values()) and not columns.is_coded_table(table):
        _refuse_overflow(table, list(found.values()))
    found |= {role: find_name(table.header, role) for role in columns.CONTRACT[5:]}
    if found["status"] and not found["scheme"]:
        typed = [cell_text(cell) for cell in table.column(found["status"]) if not is_blank(cell)]
        if typed and not any(map(STATUS.match, typed)):
            note(f"{table.name}: '{found['status']}' is taken for a column of your own.")
            found["status"] = None
    if not found["status"]:
        found["confidence"] = None
    return {role: name for role, name in found.items() if name}


def _column(table: Table, role: str, given: str | None) -> str | None:
    """Several names, with commas between them, are joined into a new column of the table."""
    if not given or "," not in given or given in table.header:
        return columns.pick(table, role, given, [])
    names = [table.named(name.strip(), f"--{role}-column") for name in given.split(",")]
    parts = zip(*map(table.column, names), strict=True)
    joined = ["; ".join(cell_text(cell) for cell in cells if not is_blank(cell)) for cells in parts]
    table.rows = [(n, [*cells, cell]) for (n, cells), cell in zip(table.rows, joined, strict=True)]
    table.header = [*table.header, " + ".join(names)]
    return table.header[-1]


def _refuse_overflow(table: Table, used: list[str | None]) -> None:
    """Codes in `Character 2`, or in a column with no name, would be lost without a word."""
    numbered = (
        name
        for name in table.header
        if name not in used
        if re.fullmatch(r"column_\d+", name) or has_role(name.rstrip("0123456789"), *_CATEGORIES)
    )
    if more := [n for n in numbered if any(_CODE.match(cell_text(c)) for c in table.column(n))]:
        raise DreamcoderError(
            f"{table.name} has further codes in {listing(more)}. Name all the columns to read, "
            "as in --characters-column 'Character,Character 2', and likewise --emotions-column."
        )
