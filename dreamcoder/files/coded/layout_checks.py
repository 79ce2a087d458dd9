"""Signs that a table coded by hand doesn't mean what it would be counted as."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from dreamcoder.errors import DreamcoderError, Note, plural
from dreamcoder.files.formats.table import Table, cell_text
from dreamcoder.files.layout.names import find_name
from dreamcoder.records import CodedDream, Coding
from dreamcoder.scheme import codes

_EMPTY_SHARE, _EMPTY_ROWS = 0.2, 10
_ENOUGH_ROWS, _ENOUGH_CODES = 20, 100


def is_empty(coding: Coding | None) -> bool:
    return coding is not None and not coding.items


def settle_empty_rows(
    table: Table, coded: list[CodedDream], choice: str | None
) -> list[CodedDream]:
    """With no status of ours, rows without a code may be rows that nobody has coded yet."""
    if choice == "uncoded":
        return [replace(row, coding=None) if is_empty(row.coding) else row for row in coded]
    empty = sum(is_empty(row.coding) for row in coded)
    many = empty >= _EMPTY_ROWS and empty > _EMPTY_SHARE * len(coded)
    if choice is None and (many or _marked_apart(table, coded)):
        raise DreamcoderError(
            f"{table.name}: {empty:,} of {plural(len(coded), 'row')} have no code at all. Add "
            "--empty-rows none if those dreams have no characters or emotions, or "
            "--empty-rows uncoded if they are not coded yet."
        )
    return coded


def _marked_apart(table: Table, coded: Sequence[CodedDream]) -> bool:
    """Whether a lab's own status column says something, such as "to do", of empty rows alone."""
    if not (name := find_name(table.header, "status")):
        return False
    marks = [(cell_text(c), row.coding) for c, row in zip(table.column(name), coded, strict=True)]
    of_coded = {mark for mark, coding in marks if coding and coding.items}
    return any(is_empty(coding) and mark not in of_coded for mark, coding in marks)


def refuse_a_row_per_code(name: str, coded: Sequence[CodedDream]) -> None:
    if any(row.coding and len(row.coding.characters) > 1 for row in coded):
        return
    for first, second in pairwise(row.dream for row in coded if row.coding and row.coding.items):
        same = (first.series, first.id) == (second.series, second.id)
        if first.id and (same or not second.id) and second.text in (first.text, ""):
            raise DreamcoderError(
                f"{name} seems to have a row for each code: dream '{first.id}' takes several. "
                "Give each dream one row, with its codes in one cell (1FMA; 1MKA). If these are "
                "different dreams, give them different ids."
            )


def warn_of_an_empty_column(name: str, coded: Sequence[CodedDream], note: Note) -> None:
    for category in "characters", "emotions":
        codings = [row.coding.codes for row in coded if row.coding]
        cells = [found[category] for found in codings if category in found]
        if len(cells) >= _ENOUGH_ROWS and not any(cells):
            note(
                f"{name}: no row has any {category}, which counts as none. "
                "If they weren't coded, delete that column."
            )


def warn_if_merged(name: str, coded: Sequence[CodedDream], note: Note) -> None:
    found = [c.symbol for row in coded if row.coding for c in row.coding.characters]
    if len(found) >= _ENOUGH_CODES and all(codes.merge(c) == c for c in set(found)):
        note(
            f"{name} has no symbol outside the merged scheme. If it is merged, family and friends "
            "percent are wrong: settle it with --input-scheme merged or --input-scheme full."
        )
