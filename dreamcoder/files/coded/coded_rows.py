"""The rows of a table as coded dreams. Not coded is never zero."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from dreamcoder.errors import DreamcoderError, Note
from dreamcoder.files.coded import layout_checks as checks
from dreamcoder.files.coded.code_columns import STATUS, record_columns
from dreamcoder.files.coded.evidence_cell import match_evidence, read_evidence
from dreamcoder.files.formats.table import Table, cell_text, is_blank
from dreamcoder.files.layout import columns
from dreamcoder.files.layout.dream_rows import table_dreams
from dreamcoder.files.layout.names import has_role
from dreamcoder.files.options import ReadOptions
from dreamcoder.records import SKIPPED, Code, CodedDream, Coding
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

_MISSING = frozenset({"na", "n/a", "#n/a", "nan", "null"})


def table_coded(
    table: Table, stem: str, options: ReadOptions, note: Note, *, need_text: bool
) -> list[CodedDream]:
    record = record_columns(table, options, note)
    text: str | None
    if need_text or options.text_column:
        text = columns.text_column(table, options.text_column, list(record.values()))
    elif columns.is_coded_table(table):
        text = table.header[2]
    else:
        text = _reports_if_any(table, record, note)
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
        if screen and checks.is_empty(coding) and (reason := no_report(dream.text)):
            coding, status = None, f"{SKIPPED}: {reason}"
        coded.append(
            CodedDream(dream, coding, status, cell_text(typed.get("coder")).strip(), typed)
        )
    if "status" not in record:
        checks.refuse_a_row_per_code(table.name, coded)
        coded = checks.settle_empty_rows(table, coded, options.empty_rows)
    checks.warn_of_an_empty_column(table.name, coded, note)
    if "scheme" not in record and not options.input_scheme and default == codes.FULL:
        checks.warn_if_merged(table.name, coded, note)
    return coded


def _reports_if_any(table: Table, record: dict[str, str], note: Note) -> str | None:
    """Codes can be counted without the reports, so a few remarks must not be taken for them."""
    found = [
        name
        for name in columns.text_candidates(table, list(record.values()))
        if (worded := sum(not no_report(cell_text(cell)) for cell in table.column(name)[:1000]))
        if has_role(name, "text")
        or (worded > min(len(table.rows), 1000) / 2 and not has_role(name, "remarks"))
    ]
    if len(found) > 1:
        note(f"{table.name}: words are not counted. Name the reports with --text-column.")
    return found[0] if len(found) == 1 else None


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
        if not (status or characters or emotions) and self._is_waiting(cells):
            return None, ""
        if characters is None and emotions is None:
            return None, status
        scheme = field("scheme", _scheme) or self._scheme
        found = {"characters": characters, "emotions": emotions}
        typed = {name: own for name, own in found.items() if own is not None}
        coding = Coding(typed, scheme, _confidence(cells.get("confidence")))
        return coding.merged() if scheme == codes.MERGED else coding, status

    def _is_waiting(self, cells: Mapping[str, object]) -> bool:
        """Whether a row with no status and no codes is not coded yet, as against having none."""
        typed = [cells[role] for role in ("characters", "emotions") if role in cells]
        missing = [
            (cell is None and self._table.has_nulls) or cell_text(cell).strip().lower() in _MISSING
            for cell in typed
        ]
        if "status" not in cells:
            return all(missing)
        return all(gone or is_blank(cell) for gone, cell in zip(missing, typed, strict=True))

    def _error(self, number: int, role: str, problem: str) -> DreamcoderError:
        return DreamcoderError(
            f"{self._table.name}, row {number}, column '{self._record[role]}': {problem}."
        )


def _status(cell: object) -> str:
    if cell_text(cell).strip() in ("", "NA"):
        return ""
    if not (match := STATUS.match(cell_text(cell))):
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


def _characters(cell: object, evidence: list[tuple[str, str]]) -> tuple[Code, ...] | None:
    if cell_text(cell).strip().lower() == NOT_CODED:
        return None
    if items := _objects(cell):
        return tuple(Code(read_character(str(i.get("code"))), (), *_span(i)) for i in items)
    typed = read_characters(cell_text(cell))
    return tuple(
        Code(c, (), w) for c, w in zip(typed, match_evidence(typed, evidence), strict=True)
    )


def _emotions(
    cell: object, evidence: list[tuple[str, str]], cast: tuple[Code, ...]
) -> tuple[Code, ...] | None:
    if cell_text(cell).strip().lower() == NOT_CODED:
        return None
    if items := _objects(cell):
        emotions = []
        for item in items:
            link = item.get("character")
            link = link if isinstance(link, int) and 0 <= link < len(cast) else None
            for who, emotion in read_emotions(f"{item.get('who')} {item.get('emotion')}"):
                links = () if link is None else ((link,),)
                emotions.append(Code(emotion, (who,), *_span(item), links))
        return tuple(emotions)
    pairs = read_emotions(cell_text(cell))
    words = match_evidence([f"{who} {emotion}" for who, emotion in pairs], evidence)
    return tuple(Code(e, (who,), span) for (who, e), span in zip(pairs, words, strict=True))
