"""Columns that a coder left empty throughout: not coded, where no dreams would be so empty."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from dreamcoder.files.formats.table import cell_text
from dreamcoder.messages import log
from dreamcoder.records import CodedDream
from dreamcoder.scheme.categories import CATEGORIES, EVENTS, OPTIONAL
from dreamcoder.scheme.notation import says_none

#: Each is in over a fifth of the norms' dreams, so 20 lack it under once in a hundred times.
_COMMON = set("characters emotions aggression friendliness misfortune settings body_parts".split())
_ENOUGH_FOR_COMMON, _ENOUGH_FOR_RARE = 20, 100
_MODEL_WITHOUT_EVENTS = "dreamcoder-hvdc "


def without_untouched(name: str, coded: Sequence[CodedDream]) -> list[CodedDream]:
    rows, dropped = list(coded), set[str]()
    for group, kinds in untouched(coded):
        dropped |= kinds
        for index in group:
            if coding := (row := rows[index]).coding:
                kept = {key: codes for key, codes in coding.codes.items() if key not in kinds}
                rows[index] = replace(row, coding=replace(coding, codes=kept) if kept else None)
    if dropped:
        labels = ", ".join(c.label for key, c in CATEGORIES.items() if key in dropped)
        log.info(
            f"{name}: taken as not coded, since a coder typed nothing under them in any row: "
            f"{labels}. If the dreams have none, type 'none' in one cell of the column."
        )
    return rows


def untouched(coded: Sequence[CodedDream]) -> Iterator[tuple[list[int], set[str]]]:
    """The rows of a coder, and the categories whose empty cells there can't be taken for none.

    People's rows are judged together. A model's are judged where they may have been pasted under
    a header with more than it codes.
    """
    groups: dict[str, list[int]] = {}
    for index, row in enumerate(coded):
        if row.coding:
            groups.setdefault(row.coder if row.began_with_a_model else "", []).append(index)
    for model, group in groups.items():
        if model and len(groups) == 1 and not model.startswith(_MODEL_WITHOUT_EVENTS):
            continue
        rows = [coded[index] for index in group]
        empty = {kind: size for kind in CATEGORIES if (size := _empty_cells(rows, kind))}
        has_events = any(_empty_cells(rows, kind) is None for kind in EVENTS if kind not in empty)
        # Every dream has a setting or NS, and hardly any is without an optional category.
        kinds = empty.keys() & OPTIONAL
        if not has_events and empty.keys() >= EVENTS.keys() - OPTIONAL:
            kinds = empty.keys() & EVENTS.keys()
        elif model and len(kinds) < len(OPTIONAL):
            continue
        if not model:
            many = {kind for kind, size in empty.items() if size >= _ENOUGH_FOR_COMMON}
            # Whoever passed over a common kind of event will have passed over the rare ones.
            kinds |= many if many & _COMMON & EVENTS.keys() else many & _COMMON
            kinds |= {kind for kind, size in empty.items() if size >= _ENOUGH_FOR_RARE}
        if kinds:
            yield group, kinds


def _empty_cells(rows: Sequence[CodedDream], kind: str) -> int | None:
    """How many of the rows have the category, or None if any has a code or says it has none."""
    count = 0
    for row in rows:
        if row.coding and kind in row.coding.codes:
            if row.coding.codes[kind] or says_none(cell_text((row.typed or {}).get(kind))):
                return None
            count += 1
    return count
