"""The cells of each row of a coded table as its codes, status and coder."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.coded.evidence_cell import EVIDENCE, Item, label, row_evidence, with_evidence
from dreamcoder.files.coded.evidence_marks import with_marks
from dreamcoder.files.coded.json_codes import from_object, read_confidence
from dreamcoder.files.coded.things import Codes, sort_things
from dreamcoder.files.formats.table import Table, cell_text
from dreamcoder.files.layout.columns import MISSING
from dreamcoder.records import UNFINISHED, Code, CodedBy, CodedDream, Coding, Dream, State, Status
from dreamcoder.scheme.categories import BODY_PARTS, CATEGORIES, CHARACTERS, EVENTS, OBJECTS
from dreamcoder.scheme.codes import FULL, MERGED, NO_SETTING
from dreamcoder.scheme.notation import NOT_CODED, NotationError, read_codes

Cells = Mapping[str, object]
Evidence = Mapping[str, list[Item]]


class _CellError(Exception):
    """Its arguments are the role of the cell's column, and what is wrong there."""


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
        try:
            return self._row(dream, cells)
        except _CellError as error:
            role, problem = error.args
            raise DreamcoderError(
                f"{self.table.name}, row {number}, column '{self.record[role]}': {problem}."
            ) from error

    def _row(self, dream: Dream, cells: Cells) -> CodedDream:
        status, coder = _status(cells), CodedBy.read(cell_text(cells.get("coder")).strip())
        found = _categories(cells, evidence := row_evidence(cells))
        has_codes, skipped = any(found.values()), status.state == State.SKIPPED
        if skipped and has_codes:
            fix = "type 'checked' there to count it, or remove the codes"
            raise _CellError("status", f"the row has codes but is marked as skipped; {fix}")
        if skipped or not found or not (status.state or has_codes or self._has_none(cells)):
            return CodedDream(dream, None, status, coder, cells)
        # Only a model gives a confidence. Where that column was deleted, its other traces tell.
        unrated = "confidence" not in cells and "scheme" in cells
        if (
            unrated
            and evidence
            and status.state in (State.OK, State.REVIEW)
            and status != UNFINISHED
        ):
            coder = replace(coder, is_model=True)
        typed = Coding(
            found, _scheme(cells) or self.scheme, read_confidence(cells.get("confidence"))
        )
        typed = with_marks(typed, cells, dream.text)
        coding = typed.merged() if typed.scheme == MERGED else typed
        if status == UNFINISHED:
            return CodedDream(dream, None, status, coder, cells, held=coding)
        row = CodedDream(dream, coding, status, coder, cells)
        traced = row.began_with_a_model and coder.name in self._giving_evidence
        if traced and _differs(found, evidence, row.state):
            return replace(row, coded_by=replace(coder, edited=True))
        return row

    @cached_property
    def _giving_evidence(self) -> set[str]:
        """The coders whose codes come with their words. Some models give none."""
        if not {"coder", EVIDENCE} <= self.record.keys():
            return set()
        coders, words = (self.table.column(self.record[role]) for role in ("coder", EVIDENCE))
        pairs = zip(coders, map(_says, words), strict=True)
        return {cell_text(c).strip() for c, said in pairs if c and said and said not in MISSING}

    def _has_none(self, cells: Cells) -> bool:
        """Whether a row with no status and no codes has none, as against not being coded yet."""
        said = {name: _says(cells[name]) for name in CATEGORIES if name in cells}
        nulls = {name for name in said if cells[name] is None and self.table.has_nulls}
        missing = nulls | {name for name in said if said[name] in MISSING}
        if any(said[name] not in ("", NOT_CODED) for name in said.keys() - missing):
            return True
        main = said.keys() - EVENTS.keys() or said.keys()
        return "status" not in cells and (self.empty_is_none or not missing >= main)


def _says(cell: object) -> str:
    return "a list" if isinstance(cell, list) else cell_text(cell).strip().lower()


def _status(cells: Cells) -> Status:
    status = Status.read(text := cell_text(cells.get("status")))
    if not status.state and text.strip() not in ("", "NA"):
        fix = "type ok, review, checked or skipped"
        raise _CellError("status", f"'{text[:30]}' is not a status; {fix}")
    return status


def _scheme(cells: Cells) -> str:
    if (scheme := _says(cells.get("scheme"))) not in ("", "na", FULL, MERGED):
        raise _CellError("scheme", f"'{scheme[:30]}' is not a scheme; type full or merged")
    return "" if scheme == "na" else scheme


def _categories(cells: Cells, evidence: Evidence) -> Codes:
    """The codes of each category that the row has coded."""
    # Where JSON has lists, "none" is an empty list and null is "not coded".
    listed = any(isinstance(cell, list) for cell in cells.values())
    # Our own JSON has null for words that nobody has looked for, too.
    searched = "scheme" not in cells or cells.get("confidence") is not None
    found: Codes = {}
    for name, category in CATEGORIES.items():
        cell, items = cells.get(name, NOT_CODED), evidence.get(name, [])
        if (listed and cell is None) or _says(cell) == NOT_CODED:
            continue
        try:
            if cell is None:
                found[name] = ()
            elif isinstance(cell, list) and all(isinstance(item, dict) for item in cell):
                cast = found.get(CHARACTERS.name, ())
                codes = [from_object(category, item, cast, searched=searched) for item in cell]
                found[name] = tuple(_erased(c, (label(category, c), "") in items) for c in codes)
            else:
                found[name] = with_evidence(category, read_codes(category, cell_text(cell)), items)
        except NotationError as error:
            raise _CellError(name, error) from error
    if _is_empty_na(cells, found, evidence):
        found[OBJECTS.name] = ()
    return sort_things(found, has_parts=BODY_PARTS.name in cells)


def _erased(code: Code, wordless: bool) -> Code:
    return replace(code, evidence=None, erased=True) if wordless and not code.evidence else code


def _is_empty_na(cells: Cells, found: Codes, evidence: Evidence) -> bool:
    """`NA` alone under objects is "nature", but also what R writes in each empty cell."""
    if _says(cells.get(OBJECTS.name)) != "na" or OBJECTS.name in evidence:
        return False
    others = CATEGORIES.keys() - {OBJECTS.name}
    from_r = any(_says(cells.get(name)) == "na" for name in others)
    if from_r and not evidence and any(map(found.get, others)):
        problem = "NA is the code for nature, but this row also has NA for an empty cell"
        raise _CellError(OBJECTS.name, f"{problem}; type 'NA;' for nature, or else 'none'")
    return from_r


def _differs(found: Codes, evidence: Evidence, state: State) -> bool:
    """Whether the codes are not those that the model's evidence was written for."""
    for name, codes in found.items():
        own = [code.own_evidence and code.start is None for code in codes]  # Matched by label.
        if len(codes) == len(evidence.get(name, ())) and all(own):
            continue
        now = Counter(label(CATEGORIES[name], code) for code in codes)
        then = Counter(written for written, _ in evidence.get(name, ()))
        # A model gives no words for "no setting", and marks for review any other code without.
        added = (now - then).keys() - {NO_SETTING}
        if then - now or (added and state in (State.OK, State.CHECKED)):
            return True
    return False
