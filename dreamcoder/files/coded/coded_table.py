"""Coded dreams as the rows of the coded table, and as JSON Lines."""

from collections.abc import Iterator, Sequence

from dreamcoder.files.coded.evidence_cell import write_evidence
from dreamcoder.files.formats.table import is_blank
from dreamcoder.files.layout.columns import CONTRACT
from dreamcoder.records import CHECKED, OK, Code, CodedDream, Coding, carried_columns
from dreamcoder.scheme.notation import NOT_CODED


def _codes(items: Sequence[Code] | None) -> str:
    return NOT_CODED if items is None else "; ".join(item.written for item in items)


def code_cells(coding: Coding) -> dict[str, object]:
    return {
        "characters": _codes(coding.codes.get("characters")),
        "emotions": _codes(coding.codes.get("emotions")),
        "evidence": write_evidence(coding),
        "confidence": None if coding.confidence is None else round(coding.confidence, 3),
        "scheme": coding.scheme,
    }


def table_header(coded: Sequence[CodedDream]) -> list[str]:
    """The contract's columns, then the input's."""
    return [*CONTRACT, *carried_columns(coded)]


def _record(row: CodedDream) -> dict[str, object]:
    dream, coding = row.dream, row.coding
    record = {"series": dream.series, "id": dream.id, "text": dream.text}
    cells = {**record, "status": row.status, "coder": row.coder}
    made = code_cells(coding) if coding else {}
    if coding and not row.status and not coding.items:
        # With an empty status, this row would be read back as not coded yet.
        made["status"] = OK if row.is_model_guess else CHECKED
    typed = {
        name: cell
        for name, cell in (row.typed or {}).items()
        if not is_blank(cell) and not isinstance(cell, list) and name != "confidence"
    }
    return cells | made | typed | dict(dream.columns)


def table_rows(coded: Sequence[CodedDream], header: Sequence[str]) -> list[list[object]]:
    return [[record.get(name) for name in header] for record in map(_record, coded)]


def json_records(coded: Sequence[CodedDream]) -> Iterator[dict[str, object]]:
    """The table's rows, with each code as an object that has its offset and confidence."""
    header = table_header(coded)
    for row in coded:
        record = _record(row)
        for name in "characters", "emotions":
            items = row.coding.codes.get(name) if row.coding else None
            record[name] = None if items is None else [_as_object(item) for item in items]
        yield {name: record.get(name) for name in header}


def _as_object(code: Code) -> dict[str, object]:
    span = {"evidence": code.evidence or None, "start": code.start}
    rating = {"confidence": code.confidence and round(code.confidence, 3)}
    if not code.parties:
        return {"code": code.symbol, **span, **rating}
    link = code.members[0][0][1]
    return {"emotion": code.symbol, "who": code.parties[0], **span, **rating, "character": link}
