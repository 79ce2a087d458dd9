"""The cells of one row of a coded table as its codes, status and coder."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TypeVar

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.coded.evidence_cell import (
    EVIDENCE,
    HOLDS,
    Item,
    label,
    read_evidence,
    with_evidence,
)
from dreamcoder.files.coded.json_codes import from_object, read_confidence
from dreamcoder.files.coded.things import Codes, sort_things
from dreamcoder.files.formats.table import Table, cell_text
from dreamcoder.files.layout.columns import MISSING
from dreamcoder.records import (
    CHECKED,
    OK,
    REVIEW,
    SKIPPED,
    Code,
    CodedBy,
    CodedDream,
    Coding,
    Dream,
    State,
    Status,
)
from dreamcoder.scheme.categories import (
    BODY_PARTS,
    CATEGORIES,
    CHARACTERS,
    EVENTS,
    OBJECTS,
    Category,
)
from dreamcoder.scheme.codes import FULL, MERGED, NO_SETTING
from dreamcoder.scheme.notation import NOT_CODED, NotationError, read_codes

T = TypeVar("T")
Cells = Mapping[str, object]


@dataclass(frozen=True)
class RowReader:
    """`record` has the table's name for each column. `scheme` is for rows that name none.

    `empty_is_none` is the user's word that a row with only missing values has no codes.
    """

    table: Table
    record: Mapping[str, str]
    scheme: str
    empty_is_none: bool

    def read(self, dream: Dream, number: int, cells: Cells) -> CodedDream:
        def field(role: str, parse: Callable[..., T], *more: object) -> T:
            try:
                return parse(cells.get(role), *more)
            except NotationError as error:
                raise self._error(number, role, str(error)) from error

        status = field("status", _status)
        evidence: dict[str, list[Item]] = {}
        for column in HOLDS:
            evidence |= read_evidence(column, cell_text(cells.get(column)))
        # Where JSON has lists, "none" is an empty list and null is "not coded".
        listed = any(isinstance(cell, list) for cell in cells.values())
        # Our own JSON has null for words that nobody has looked for, too.
        searched = "scheme" not in cells or cells.get("confidence") is not None
        found: dict[str, tuple[Code, ...]] = {}
        for name, category in CATEGORIES.items():
            if (
                name not in cells
                or (listed and cells[name] is None)
                or _says(cells[name]) == NOT_CODED
            ):
                continue
            cast = found.get(CHARACTERS.name, ())
            found[name] = field(name, _codes, category, evidence.get(name, []), cast, searched)

        if _says(cells.get(OBJECTS.name)) == "na" and OBJECTS.name not in evidence:
            found[OBJECTS.name] = field(OBJECTS.name, _nature, cells, found, bool(evidence))
        found = sort_things(found, has_parts=BODY_PARTS.name in cells)
        has_codes = any(found.values())
        if status.state == SKIPPED and has_codes:
            raise self._error(
                number,
                "status",
                "the row has codes but is marked as skipped; "
                "type 'checked' there to count it, or remove the codes",
            )
        coder = CodedBy.read(cell_text(cells.get("coder")).strip())
        waiting = not (status.state or has_codes) and self._is_waiting(cells)
        if status.state == SKIPPED or waiting or not found:
            return CodedDream(dream, None, status, coder, cells)
        scheme = field("scheme", _scheme) or self.scheme
        coding = Coding(found, scheme, read_confidence(cells.get("confidence")))
        # Only a model gives a confidence. Where that column was deleted, its other traces tell.
        unrated = "confidence" not in cells and "scheme" in cells and status.state in (OK, REVIEW)
        if unrated and evidence:
            coder = replace(coder, is_model=True)
        row = CodedDream(
            dream, coding.merged() if scheme == MERGED else coding, status, coder, cells
        )
        traced = row.began_with_a_model and coder.name in self._giving_evidence
        if traced and _differs(coding, evidence, row.state):
            return replace(row, coded_by=replace(coder, edited=True))
        return row

    @cached_property
    def _giving_evidence(self) -> set[str]:
        """The coders whose codes come with their words. Some models give none."""
        if not {"coder", EVIDENCE} <= self.record.keys():
            return set()
        columns = (self.table.column(self.record[role]) for role in ("coder", EVIDENCE))
        return {
            cell_text(c).strip()
            for c, words in zip(*columns, strict=True)
            if c and _says(words) not in {"", *MISSING}
        }

    def _is_waiting(self, cells: Cells) -> bool:
        """Whether a row with no status and no codes is not coded yet, as against having none."""
        typed = {name: cells[name] for name in CATEGORIES if name in cells}
        missing = {
            name
            for name, cell in typed.items()
            if (cell is None and self.table.has_nulls) or _says(cell) in MISSING
        }
        if any(_says(typed[name]) not in ("", NOT_CODED) for name in typed.keys() - missing):
            return False
        main = typed.keys() - EVENTS.keys() or typed.keys()
        return "status" in cells or (missing >= main and not self.empty_is_none)

    def _error(self, number: int, role: str, problem: str) -> DreamcoderError:
        return DreamcoderError(
            f"{self.table.name}, row {number}, column '{self.record[role]}': {problem}."
        )


def _says(cell: object) -> str:
    return "a list" if isinstance(cell, list) else cell_text(cell).strip().lower()


def _status(cell: object) -> Status:
    status = Status.read(text := cell_text(cell))
    if not status.state and text.strip() not in ("", "NA"):
        raise NotationError(f"'{text[:30]}' is not a status; type ok, review, checked or skipped")
    return status


def _scheme(cell: object) -> str:
    scheme = _says(cell)
    if scheme not in ("", "na", FULL, MERGED):
        raise NotationError(f"'{scheme[:30]}' is not a scheme; type full or merged")
    return "" if scheme == "na" else scheme


def _codes(
    cell: object, category: Category, evidence: list[Item], cast: tuple[Code, ...], searched: bool
) -> tuple[Code, ...]:
    if isinstance(cell, list) and all(isinstance(item, dict) for item in cell):
        codes = tuple(from_object(category, item, cast, searched=searched) for item in cell)
        return tuple(
            replace(code, evidence=None, erased=True)
            if not code.evidence and (label(category, code), "") in evidence
            else code
            for code in codes
        )
    codes = _plain_codes(category, cell_text(cell))
    return with_evidence(category, codes, evidence) if evidence else codes


@lru_cache(maxsize=65_536)
def _plain_codes(category: Category, cell: str) -> tuple[Code, ...]:
    return tuple(Code(*typed) for typed in read_codes(category, cell))


def _nature(_: object, cells: Cells, found: Codes, traced: bool) -> tuple[Code, ...]:
    """`NA` alone is the object "nature", but also what R writes in each empty cell."""
    others = [name for name in CATEGORIES if name != OBJECTS.name]
    if not any(_says(cells.get(name)) == "na" for name in others):
        return found[OBJECTS.name]
    if traced or not any(found.get(name) for name in others):
        return ()
    raise NotationError(
        "NA is the code for nature, but this row also has NA for an empty cell; "
        "type 'NA;' for nature, or else 'none'"
    )


def _differs(coding: Coding, evidence: Mapping[str, list[Item]], state: State) -> bool:
    """Whether the codes are not those that the model's evidence was written for."""
    for name, codes in coding.codes.items():
        own = (code.own_evidence and code.start is None for code in codes)  # Matched by label.
        if len(codes) == len(evidence.get(name, ())) and all(own):
            continue
        now = Counter(label(CATEGORIES[name], code) for code in codes)
        then = Counter(written for written, _ in evidence.get(name, ()))
        # A model gives no words for "no setting", and marks for review any other code without.
        added = now.keys() - {NO_SETTING} if state in (OK, CHECKED) else ()
        if then - now or any(now[written] > then[written] for written in added):
            return True
    return False
