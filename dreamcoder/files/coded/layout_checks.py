"""Signs that a table coded by hand doesn't mean what it would be counted as."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.table import Table, cell_text
from dreamcoder.files.layout.names import find_name
from dreamcoder.messages import listing, log, plural
from dreamcoder.records import OK, CodedDream, Coding, Status
from dreamcoder.scheme import codes
from dreamcoder.scheme.categories import CHARACTERS
from dreamcoder.scheme.character import Character

_EMPTY_SHARE, _EMPTY_ROWS = 0.2, 10
_ENOUGH_PEOPLE = 100


def is_empty(coding: Coding | None) -> bool:
    return coding is not None and not any(coding.codes.values())


def settle_empty_rows(
    table: Table, coded: list[CodedDream], choice: str | None
) -> list[CodedDream]:
    """Rows with no code and no status of ours may be rows that nobody has coded yet.

    So may those with an `ok` that names no coder, since it is soon filled down a column.
    """

    def is_open(row: CodedDream) -> bool:
        unsigned = row.state == OK and not row.coder and not row.began_with_a_model
        return is_empty(row.coding) and (unsigned or "status" not in (row.typed or {}))

    if choice == "uncoded":
        return [replace(r, coding=None, status=Status()) if is_open(r) else r for r in coded]
    empty = sum(map(is_open, coded))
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
    if "status" in (coded[0].typed or {}) or not (name := find_name(table.header, "status")):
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


def warn_of_slips(name: str, places: Sequence[str], coded: Sequence[CodedDream]) -> None:
    """Codes that can't be, and parties who aren't among the characters. Both are still counted."""
    impossible, absent = [], []
    for place, row in zip(places, coded, strict=True):
        if row.coding is None or (row.is_model_guess and not row.coded_by.edited):
            continue
        cast = [character.symbol for character in row.coding.characters]
        members = [m for code in row.coding.items for p in code.parties for m in p.split("+")]
        others = [m for m in dict.fromkeys(members) if m not in cast and codes.is_character(m)]
        for symbol in dict.fromkeys(cast + others):
            if why := Character.of(symbol).impossibility:
                impossible.append(f"{place} ({symbol}: {why})")
        if others and CHARACTERS.name in row.coding.codes:
            absent.append(f"{place} ({', '.join(others)})")
    if impossible:
        log.warning(f"{name} has codes that can't be, which still count: {listing(impossible)}.")
    if absent:
        log.warning(
            f"{name} has emotions or events of someone who isn't among the "
            f"characters, which still count: {listing(absent)}."
        )


def looks_merged(coded: Sequence[CodedDream]) -> bool:
    """Whether there are many people, and no relative, teenager or other of the full scheme."""
    cast = (code for row in coded if row.coding for code in row.coding.characters)
    people = [code.symbol for code in cast if code.character.is_human]
    return len(people) >= _ENOUGH_PEOPLE and all(codes.merge(p) == p for p in set(people))
