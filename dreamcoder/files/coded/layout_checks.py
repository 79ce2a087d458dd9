"""Signs that a table coded by hand doesn't mean what it would be counted as."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from dreamcoder.errors import WARNING, DreamcoderError, Note, listing, plural
from dreamcoder.files.formats.table import Table, cell_text
from dreamcoder.files.layout.names import find_name
from dreamcoder.records import CodedDream, Coding
from dreamcoder.scheme import codes
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, EVENTS, OPTIONAL
from dreamcoder.scheme.notation import says_none

_EMPTY_SHARE, _EMPTY_ROWS = 0.2, 10
_ENOUGH_ROWS, _ENOUGH_CODES = 20, 100
_MODEL_WITHOUT_EVENTS = "dreamcoder-hvdc "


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


def without_untouched_events(name: str, coded: list[CodedDream], note: Note) -> list[CodedDream]:
    """Columns that a coder left empty throughout, though no dreams lack them, are not coded.

    That is all the events at once, since every dream has a setting or NS, and each optional one.
    People's rows are judged together. A model's are judged where they may have been pasted under
    a header with more than it codes.
    """
    groups: dict[str, list[int]] = {}
    for index, row in enumerate(coded):
        if row.coding:
            groups.setdefault(row.coder if row.began_with_a_model else "", []).append(index)
    coded, untouched = list(coded), set[str]()
    for model, group in groups.items():
        if model and len(groups) == 1 and not model.startswith(_MODEL_WITHOUT_EVENTS):
            continue
        for kinds in list(EVENTS), *([OPTIONAL] if model else ([kind] for kind in OPTIONAL)):
            needed = set(kinds) - set(OPTIONAL) or set(kinds)
            if any(_typed_in(coded[index], kinds) for index in group):
                continue
            for index in group:
                if (coding := coded[index].coding) and coding.codes.keys() >= needed:
                    kept = {key: found for key, found in coding.codes.items() if key not in kinds}
                    untouched |= coding.codes.keys() - kept.keys()
                    coding = replace(coding, codes=kept) if kept else None
                    coded[index] = replace(coded[index], coding=coding)
    if untouched:
        labels = ", ".join(c.label for key, c in CATEGORIES.items() if key in untouched)
        note(f"{name}: taken as not coded where a coder typed none in any row: {labels}.")
    return coded


def _typed_in(row: CodedDream, categories: Sequence[str]) -> bool:
    """Whether a row has a code in any of these, or says outright that it has none."""
    codes, cells = row.coding.codes if row.coding else {}, row.typed or {}
    return any(
        codes.get(name) or (name in codes and says_none(cell_text(cells.get(name))))
        for name in categories
    )


def warn_of_an_empty_column(name: str, coded: Sequence[CodedDream], note: Note) -> None:
    empty = []
    for key, category in CATEGORIES.items():
        rows = [row for row in coded if key not in EVENTS or not row.began_with_a_model]
        cells = [row.coding.codes[key] for row in rows if row.coding and key in row.coding.codes]
        if len(cells) >= (1 if key in EVENTS else _ENOUGH_ROWS) and not any(cells):
            empty.append(category.label)
    if empty:
        note(
            f"{WARNING}{name}: no row has any {' or '.join(empty)}, which counts as none. "
            "Delete the column of any that wasn't coded."
        )


def warn_of_slips(
    name: str, places: Sequence[str], coded: Sequence[CodedDream], note: Note
) -> None:
    """Codes that can't be, and parties who aren't among the characters. Both are still counted."""
    impossible, absent = [], []
    for place, row in zip(places, coded, strict=True):
        if row.coding is None or (row.is_model_guess and not row.edited):
            continue
        cast = [character.symbol for character in row.coding.characters]
        members = [m for code in row.coding.items for p in code.parties for m in p.split("+")]
        others = [m for m in dict.fromkeys(members) if m not in cast and codes.is_character(m)]
        for symbol in dict.fromkeys(cast + others):
            if why := codes.impossibility(symbol):
                impossible.append(f"{place} ({symbol}: {why})")
        if others and CHARACTERS.name in row.coding.codes:
            absent.append(f"{place} ({', '.join(others)})")
    if impossible:
        note(f"{WARNING}{name} has codes that can't be, which still count: {listing(impossible)}.")
    if absent:
        note(
            f"{WARNING}{name} has emotions or events of someone who isn't among the "
            f"characters, which still count: {listing(absent)}."
        )


def warn_if_merged(name: str, coded: Sequence[CodedDream], note: Note) -> None:
    found = [c.symbol for row in coded if row.coding for c in row.coding.characters]
    if len(found) >= _ENOUGH_CODES and all(codes.merge(c) == c for c in set(found)):
        note(
            f"{WARNING}{name} has no symbol outside the merged scheme. If it is merged, family and "
            "friends percent are wrong: settle it with --input-scheme merged or full."
        )
