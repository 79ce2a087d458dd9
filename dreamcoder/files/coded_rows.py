"""The rows of a table as coded dreams. Not coded is never zero."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from dreamcoder.errors import DreamcoderError, Note, listing, plural
from dreamcoder.files import columns
from dreamcoder.files.columns import ReadOptions
from dreamcoder.files.dream_rows import table_dreams
from dreamcoder.files.evidence_cell import match_evidence, read_evidence
from dreamcoder.files.names import find_name, with_role
from dreamcoder.files.table import Table, cell_text, is_blank
from dreamcoder.records import CHECKED, OK, REVIEW, SKIPPED, Character, CodedDream, Coding, Emotion
from dreamcoder.scheme import codes
from dreamcoder.scheme.notation import (
    NOT_CODED,
    NotationError,
    read_character,
    read_characters,
    read_emotions,
)
from dreamcoder.screening import no_report

T = TypeVar("T")

_STATUS = re.compile(rf"\s*({OK}|{REVIEW}|{CHECKED}|{SKIPPED})\b[\s:,.-]*(.*)", re.I | re.DOTALL)
_EMPTY_SHARE, _EMPTY_ROWS = 0.2, 10
_ENOUGH_TO_TELL_SCHEME = 100


def has_codes(table: Table) -> bool:
    return any(with_role(table.header, role) for role in ("characters", "emotions"))


def table_coded(
    table: Table, stem: str, options: ReadOptions, note: Note, *, need_text: bool
) -> list[CodedDream]:
    record = _record_columns(table, options, note)
    ignore: list[str | None] = list(record.values())
    text: str | None
    if need_text or options.text_column:
        text = columns.text_column(table, options.text_column, ignore)
    else:
        found = columns.text_candidates(table, ignore)
        text = found[0] if len(found) == 1 else None
        if len(found) > 1:
            note(f"{table.name}: words are not counted. Name the reports with --text-column.")
    dreams = table_dreams(
        table, stem, options, note, text=text, record=list(record.values()), tell_age=need_text
    )
    default = codes.MERGED if columns.is_released_corpus(table) else codes.FULL
    reader = _RowReader(table, record, options.input_scheme, default)
    places = {role: table.header.index(name) for role, name in record.items()}
    screen = "status" not in record and any(dream.text for dream in dreams)
    coded = []
    for dream, (number, cells) in zip(dreams, table.rows, strict=True):
        typed = {role: cells[index] for role, index in places.items()}
        coding, status = reader.read(number, typed)
        if screen and _is_empty(coding) and (reason := no_report(dream.text)):
            coding, status = None, f"{SKIPPED}: {reason}"
        coded.append(
            CodedDream(dream, coding, status, cell_text(typed.get("coder")).strip(), typed)
        )
    if "status" not in record:
        coded = _settle_empty_rows(table.name, coded, options.empty_rows)
    if "scheme" not in record and not options.input_scheme and default == codes.FULL:
        _warn_if_merged(table.name, coded, note)
    return coded


def _record_columns(table: Table, options: ReadOptions, note: Note) -> dict[str, str]:
    """The table's name for each column of the record that it has."""
    found = {
        "characters": columns.pick(table, "characters", options.characters_column, []),
        "emotions": columns.pick(table, "emotions", options.emotions_column, []),
    }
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
    found |= {role: find_name(table.header, role) for role in columns.CONTRACT[5:]}
    if found["status"] and not found["scheme"]:
        typed = [cell_text(cell) for cell in table.column(found["status"]) if not is_blank(cell)]
        if typed and not any(map(_STATUS.match, typed)):
            note(f"{table.name}: '{found['status']}' is taken for a column of your own.")
            found["status"] = None
    if not found["status"]:
        found["confidence"] = None
    return {role: name for role, name in found.items() if name}


def _is_empty(coding: Coding | None) -> bool:
    return coding is not None and not coding.items


class _RowReader:
    def __init__(
        self, table: Table, record: dict[str, str], scheme: str | None, default_scheme: str
    ) -> None:
        self._table, self._record = table, record
        self._scheme = scheme or default_scheme

    def read(self, number: int, cells: Mapping[str, object]) -> tuple[Coding | None, str]:
        def field(role: str, parse: Callable[..., T], *more: object) -> T | None:
            try:
                return parse(cells[role], *more) if role in cells else None
            except NotationError as error:
                raise self._error(number, role, str(error)) from error

        status = field("status", _status) or ""
        evidence = read_evidence(cell_text(cells.get("evidence")))
        characters = field("characters", _characters, evidence[0])
        emotions = field("emotions", _emotions, evidence[1], characters or ())
        if any(isinstance(cell, list) for cell in cells.values()):
            # In JSON Lines, "none" is an empty list and null is "not coded".
            characters = None if cells.get("characters") is None else characters
            emotions = None if cells.get("emotions") is None else emotions
        if status.startswith(SKIPPED):
            if characters or emotions:
                raise self._error(
                    number,
                    "status",
                    "the row has codes but is marked as skipped; "
                    "type 'checked' there to count it, or remove the codes",
                )
            return None, status
        if "status" in cells and not (status or characters or emotions):
            return None, ""
        if characters is None and emotions is None:
            return None, status
        scheme = field("scheme", _scheme) or self._scheme
        coding = Coding(characters, emotions, scheme, _confidence(cells.get("confidence")))
        return coding.merged() if scheme == codes.MERGED else coding, status

    def _error(self, number: int, role: str, problem: str) -> DreamcoderError:
        return DreamcoderError(
            f"{self._table.name}, row {number}, column '{self._record[role]}': {problem}."
        )


def _status(cell: object) -> str:
    if cell_text(cell).strip() in ("", "NA"):
        return ""
    if not (match := _STATUS.match(cell_text(cell))):
        raise NotationError(
            f"'{cell_text(cell)[:30]}' is not a status; type ok, review, checked or skipped"
        )
    return match[1].lower() + (f": {match[2]}" if match[2] else "")


def _scheme(cell: object) -> str:
    scheme = cell_text(cell).strip().lower()
    if scheme not in ("", "na", codes.FULL, codes.MERGED):
        raise NotationError(f"'{scheme[:30]}' is not a scheme; type full or merged")
    return "" if scheme == "na" else scheme


def _confidence(cell: object) -> float | None:
    try:
        value = float(cell_text(cell).replace(",", "."))
    except ValueError:
        return None
    return value if 0 <= value <= 1 else None


def _objects(cell: object) -> list[dict[str, Any]] | None:
    """The items of a JSON Lines cell, which gives each code as an object."""
    return cell if isinstance(cell, list) and all(isinstance(i, dict) for i in cell) else None


def _span(item: dict[str, Any]) -> tuple[str | None, int | None, float | None]:
    evidence, start = item.get("evidence"), item.get("start")
    return (
        evidence if isinstance(evidence, str) else "" if "evidence" in item else None,
        start if isinstance(start, int) else None,
        _confidence(item.get("confidence")),
    )


def _characters(cell: object, evidence: list[tuple[str, str]]) -> tuple[Character, ...] | None:
    if cell_text(cell).strip().lower() == NOT_CODED:
        return None
    if items := _objects(cell):
        return tuple(Character(read_character(str(i.get("code"))), *_span(i)) for i in items)
    typed = read_characters(cell_text(cell))
    return tuple(map(Character, typed, match_evidence(typed, evidence)))


def _emotions(
    cell: object, evidence: list[tuple[str, str]], cast: tuple[Character, ...]
) -> tuple[Emotion, ...] | None:
    if cell_text(cell).strip().lower() == NOT_CODED:
        return None
    if items := _objects(cell):
        emotions = []
        for item in items:
            link = item.get("character")
            link = link if isinstance(link, int) and 0 <= link < len(cast) else None
            for who, emotion in read_emotions(f"{item.get('who')} {item.get('emotion')}"):
                emotions.append(Emotion(emotion, who, *_span(item), link))
        return tuple(emotions)
    pairs = read_emotions(cell_text(cell))
    words = match_evidence([f"{who} {emotion}" for who, emotion in pairs], evidence)
    return tuple(Emotion(e, who, span) for (who, e), span in zip(pairs, words, strict=True))


def _settle_empty_rows(name: str, coded: list[CodedDream], choice: str | None) -> list[CodedDream]:
    """With no status column, many rows without a code may be rows that nobody has coded yet."""
    if choice == "uncoded":
        return [replace(row, coding=None) if _is_empty(row.coding) else row for row in coded]
    empty = sum(_is_empty(row.coding) for row in coded)
    if choice is None and empty >= _EMPTY_ROWS and empty > _EMPTY_SHARE * len(coded):
        raise DreamcoderError(
            f"{name}: {empty:,} of {plural(len(coded), 'row')} have no code at all. Add "
            "--empty-rows none if those dreams have no characters or emotions, or "
            "--empty-rows uncoded if they are not coded yet."
        )
    return coded


def _warn_if_merged(name: str, coded: list[CodedDream], note: Note) -> None:
    found = [c.code for row in coded if row.coding for c in row.coding.characters or ()]
    if len(found) >= _ENOUGH_TO_TELL_SCHEME and all(codes.merge(c) == c for c in set(found)):
        note(
            f"{name} has no symbol outside the merged scheme. If it is merged, family and friends "
            "percent are wrong: settle it with --input-scheme merged or --input-scheme full."
        )
