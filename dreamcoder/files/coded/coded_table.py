"""Coded dreams as the rows of the coded table, and as JSON Lines."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from dreamcoder.files.coded.code_columns import record_names
from dreamcoder.files.coded.evidence_cell import HOLDS, label, remarks_in
from dreamcoder.files.coded.evidence_marks import evidence_items
from dreamcoder.files.coded.json_codes import as_object
from dreamcoder.files.coded.things import sort_things
from dreamcoder.files.coded.untouched import untouched
from dreamcoder.files.formats.table import cell_text, is_blank
from dreamcoder.files.layout.columns import CONTRACT
from dreamcoder.records import CHECKED, OK, Code, CodedDream, Coding, carried_columns
from dreamcoder.scheme.categories import CATEGORIES, OBJECTS, OPTIONAL
from dreamcoder.scheme.codes import MERGED
from dreamcoder.scheme.notation import NOT_CODED, read_codes


def _written(codes: Sequence[Code] | None) -> str:
    return NOT_CODED if codes is None else "; ".join(code.written for code in codes)


def checksum(coded: Sequence[CodedDream]) -> str:
    """Changes with the codes, but not with the order of the rows or the way codes are typed."""

    def labels(coding: Coding) -> list[str]:
        return sorted(label(CATEGORIES[n], code) for n, own in coding.codes.items() for code in own)

    rows = sorted(repr((r.dream.series, r.dream.id, labels(r.coding))) for r in coded if r.coding)
    return "sha256:" + hashlib.sha256("\n".join(rows).encode()).hexdigest()[:16]


def table_header(coded: Sequence[CodedDream], *, optional: bool = True) -> list[str]:
    """The contract's columns, the input's, then the events', with or without the `optional`."""
    carried = carried_columns(coded)
    ours = [
        name for role, name in record_names(carried).items() if optional or role not in OPTIONAL
    ]
    return list(dict.fromkeys([*CONTRACT, *carried, *ours]))


def _still_holds(name: str, cell: object, coding: Coding | None) -> bool:
    """Whether a cell as it was typed says what the coding now has."""
    if coding is None or name not in CATEGORIES:
        return name == "scheme" or (coding is None and name != "status")
    if name not in coding.codes or cell_text(cell).strip().lower() == NOT_CODED:
        return False
    typed = Coding({name: read_codes(CATEGORIES[name], cell_text(cell))})
    typed = typed.merged() if coding.scheme == MERGED else typed
    # Objects that aren't counted stay where they were typed, among the body parts.
    codes = typed.codes if OBJECTS.name in coding.codes else sort_things(typed.codes)
    return _written(codes[name]) == _written(coding.codes[name])


def _record(row: CodedDream) -> dict[str, object]:
    dream, coding = row.dream, row.coding or row.held
    cells: dict[str, object] = {"series": dream.series, "id": dream.id, "text": dream.text}
    cells["status"] = str(row.status)
    if row.stale and not coding:
        return cells
    cells["coder"] = str(row.coded_by)
    if coding:
        cells |= {name: _written(coding.codes.get(name)) for name in CATEGORIES}
        cells["confidence"] = coding.confidence and round(coding.confidence, 3)
        cells["scheme"] = coding.scheme
        if not (row.state or coding.items):  # It would be read back as not coded yet.
            cells["status"] = str(OK if row.is_model_guess else CHECKED)
    typed = row.typed or {}
    for column in HOLDS:
        remarks = remarks_in(column, cell_text(typed.get(column)))
        if coding or remarks:
            cells[column] = "; ".join(filter(None, [remarks, *evidence_items(column, row)]))
    return cells | {
        name: cell
        for name, cell in typed.items()
        if not (row.revised or is_blank(cell) or isinstance(cell, list))
        if name != "confidence" and name not in HOLDS and _still_holds(name, cell, coding)
    }


def _records(coded: Sequence[CodedDream]) -> list[dict[str, object]]:
    """A column that is coded and empty says `none` once, where it would be read as untouched."""
    records = list(map(_record, coded))
    written = [replace(row, typed=record) for row, record in zip(coded, records, strict=True)]
    for group, kinds in untouched(written):
        for kind in kinds:
            next(records[i] for i in group if records[i][kind] != NOT_CODED)[kind] = "none"
    return records


def _named(
    coded: Sequence[CodedDream], records: Iterable[dict[str, object]]
) -> Iterator[dict[str, object]]:
    """Each record under the names of the table's header, with the input's other cells."""
    header, names = table_header(coded), record_names(carried_columns(coded))
    for row, record in zip(coded, records, strict=True):
        cells = {names.get(role, role): cell for role, cell in record.items()}
        yield dict.fromkeys(header) | cells | dict(row.dream.columns)


def table_rows(coded: Sequence[CodedDream], header: Sequence[str]) -> list[list[object]]:
    return [[record[name] for name in header] for record in _named(coded, _records(coded))]


def json_records(coded: Sequence[CodedDream]) -> Iterator[dict[str, object]]:
    """The table's rows, with each code as an object that has its offset and confidence."""

    def record(row: CodedDream) -> dict[str, object]:
        found = coding.codes if (coding := row.coding or row.held) else {}
        objects = {n: [as_object(CATEGORIES[n], c) for c in codes] for n, codes in found.items()}
        return _record(row) | dict.fromkeys(CATEGORIES) | objects

    return _named(coded, map(record, coded))
