"""The coded workbook: the record, the sheets derived from it, and About."""

import hashlib
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from dreamcoder import __version__
from dreamcoder.cast.proposal import NAME_COLUMNS, frequent_names
from dreamcoder.errors import DreamcoderError
from dreamcoder.files.coded.code_columns import event_names
from dreamcoder.files.coded.coded_table import table_header, table_rows
from dreamcoder.files.coded.evidence_cell import EVENT_EVIDENCE, EVIDENCE, label
from dreamcoder.files.formats.excel_writer import Sheet, shows_whole, write_workbook
from dreamcoder.files.layout.columns import CONTRACT
from dreamcoder.files.layout.sheets import RECORD_SHEET
from dreamcoder.files.layout.tables import EXCEL
from dreamcoder.files.limits import EXCEL_ROWS
from dreamcoder.files.own_sheets import ABOUT, DERIVED, derived_titles, read_about, titles_for
from dreamcoder.files.private_columns import hidden_columns
from dreamcoder.files.updating import Original
from dreamcoder.messages import listing
from dreamcoder.records import REVIEW, SKIPPED, Code, CodedDream, Coding, carried_columns
from dreamcoder.reports import tables
from dreamcoder.reports.legend import BRING_BACK, legend, status_note, typing_note
from dreamcoder.reports.methods import SOURCES
from dreamcoder.scheme import codes
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, EMOTIONS, EVENTS, Category
from dreamcoder.scheme.plain_words import in_words
from dreamcoder.study.study import Study

NORMS_NOTE = (
    "The norms are recomputed from DreamBank's codings, and can differ by about a point from "
    "the printed tables."
)
NAMES_PER_SERIES = 30
CAST_LIST = "Cast list"
#: The lines of About that tell how the codes were made, which a rebuilt workbook keeps.
_CODING_LINES = (
    *(CAST_LIST, "Model", "Base model", "Scheme", "Backend"),
    *("Review below confidence", "Coded badly by the model"),
)
#: Those that tell of all the rows, and can name the files of other dreamers.
_INPUT_LINES = "Input", "Sample", "Shard", "Dreamer's age"

_MOST_GROUPS = 3000
_TEXT_WIDTH, _PIECE = 70, 1200
_LONG_REPORTS = "Long reports"
#: The sheets that not every workbook has.
_OCCASIONAL = "Events", "Skipped", _LONG_REPORTS, "Paper table"
_LOCKED = "Locked sheets"
_CHECKSUM = "Checksum of the codes"
_DERIVED = (
    f"{DERIVED} when this file was written, before corrections, and locked. "
    "Correct codes there, then rebuild this sheet with: dreamcoder stats FILE -o NEW.xlsx"
)
_MARKS = {("status", str(REVIEW)): "FFF2CC", ("status", str(SKIPPED)): "E7E6E6"}
_PLAIN_NUMBER = re.compile(r"0|-?[1-9]\d{0,9}|-?(?:0|[1-9]\d{0,6})\.\d{0,7}[1-9]")


def checksum(coded: Sequence[CodedDream]) -> str:
    """Changes with the codes, but not with the order of the rows or the way codes are typed."""

    def labels(coding: Coding) -> list[str]:
        return sorted(label(CATEGORIES[n], code) for n, own in coding.codes.items() for code in own)

    rows = sorted(repr((r.dream.series, r.dream.id, labels(r.coding))) for r in coded if r.coding)
    return "sha256:" + hashlib.sha256("\n".join(rows).encode()).hexdigest()[:16]


def is_stale(path: Path, coded: Sequence[CodedDream]) -> bool:
    """Whether the workbook has derived sheets that were made from other codes than `coded`."""
    return read_about(path).get(_CHECKSUM) not in (None, checksum(coded))


def coding_lines(files: Sequence[Path], *, whole: bool = True) -> dict[str, object]:
    """What the About sheet of the one input says of how its codes were made."""
    known = len(files) == 1 and files[0].suffix.lower() in EXCEL
    earlier = read_about(files[0]) if known else {}
    return {n: earlier[n] for n in (*_INPUT_LINES * whole, *_CODING_LINES) if n in earlier}


def check_replaceable(original: Original) -> None:
    """A sheet of ours is unlocked to be typed on, and what was typed would be lost."""
    if _LOCKED not in read_about(original.path):
        return
    titles = ABOUT, "Characters", "Emotions", "Summary", "Names", *_OCCASIONAL
    rebuilt = {name for title in titles for name in titles_for(title)}
    if unlocked := [title for title in original.unlocked() if title in rebuilt]:
        raise DreamcoderError(
            f"Rebuilding the unlocked sheets of {original.path} would lose what was typed on "
            f"them: {listing(unlocked)}. Rename them to keep them, or give the output another name."
        )


def write_coded_workbook(
    path: Path,
    coded: Sequence[CodedDream],
    study: Study | None,
    about: Mapping[str, object],
    original: Original | None = None,
    more: Sequence[Sheet] = (),
) -> None:
    """A fresh workbook, or the `original` that the rows were read from with new derived sheets."""
    found = {name for row in coded if row.coding for name in row.coding.codes}
    with_events = not found.isdisjoint(EVENTS)
    sheets = [_characters(coded), _emotions(coded), *([_events(coded)] if with_events else [])]
    names = Sheet("Names", NAME_COLUMNS, frequent_names(coded, NAMES_PER_SERIES), _DERIVED)
    sheets += [_summary(study), names, *_skipped(coded), *_long_reports(coded)]
    lines = {**about, **_categories(coded), _CHECKSUM: checksum(coded), "Norms": NORMS_NOTE}
    lines[_LOCKED] = (
        "They are rebuilt from the reports and codes. Keep notes on a sheet of your own."
    )
    sheets += [about_sheet(lines | legend()), *more]
    if original:
        earlier, made = set(derived_titles(original.path)), {sheet.title for sheet in sheets}
        gone = [t for t in _OCCASIONAL if t not in made and earlier.intersection(titles_for(t))]
        sheets += [_remark(title, "Nothing to show.") for title in gone]
        original.write(path, coded, _locked(sheets))
    else:
        write_workbook(path, [_record(coded, with_events), *_locked(sheets)])


def write_blank_workbook(
    path: Path, coded: Sequence[CodedDream], about: Mapping[str, object], *, optional: bool
) -> None:
    sheets = [*_long_reports(coded), about_sheet({**about, **legend(optional=optional)})]
    write_workbook(path, [_record(coded, True, optional), *_locked(sheets)])


def _locked(sheets: Sequence[Sheet]) -> list[Sheet]:
    return [replace(sheet, locked=True) for sheet in sheets]


def _remark(title: str, remark: str) -> Sheet:
    return Sheet(title, ["note"], [[remark]], _DERIVED)


def about_sheet(lines: Mapping[str, object]) -> Sheet:
    rows = [list(line) for line in {"dreamcoder": __version__, **lines, **SOURCES}.items()]
    return Sheet(ABOUT, ["item", "value"], rows, widths={"item": 26, "value": 110}, filtered=False)


def _categories(coded: Sequence[CodedDream]) -> dict[str, object]:
    codings = [row.coding for row in coded if row.coding]
    counts = {c.label: sum(name in k.codes for k in codings) for name, c in CATEGORIES.items()}
    some = [
        name if count == len(codings) else f"{name} ({count:,} of {len(codings):,} reports)"
        for name, count in counts.items()
        if count
    ]
    absent = [name for name, count in counts.items() if not count]
    return {"Categories coded": ", ".join(some) or "none", "Not coded": ", ".join(absent) or "none"}


def _as_number(cell: object) -> object:
    """A CSV's "19" as a number, so that Excel can average it. "007" and "1.50" stay text."""
    if isinstance(cell, str) and _PLAIN_NUMBER.fullmatch(cell):
        return float(cell) if "." in cell else int(cell)
    return cell


def _record(coded: Sequence[CodedDream], with_events: bool, optional: bool = True) -> Sheet:
    """Where events are in use they stand beside the emotions, since people correct them there."""
    header, carried = table_header(coded, optional=optional), carried_columns(coded)
    names = {name: name for name in CONTRACT} | event_names(carried)
    if with_events:
        first = ("series", "id", "text", *CATEGORIES, EVIDENCE, EVENT_EVIDENCE)
        header = list(dict.fromkeys([*(names[r] for r in first if names[r] in header), *header]))
    numeric = [name in carried for name in header]
    rows = [
        [_as_number(cell) if own else cell for cell, own in zip(row, numeric, strict=True)]
        for row in table_rows(coded, header)
    ]
    widths = {names[name]: 18 if c.parties == 2 else 14 for name, c in EVENTS.items()}
    widths |= {"text": _TEXT_WIDTH, "characters": 22, "emotions": 18, "status": 22}
    widths |= {EVIDENCE: 45, names[EVENT_EVIDENCE]: 45}
    formats = {"series": "@", "id": "@", "confidence": "0.000"}
    notes: dict[tuple[int | None, str], str] = {
        (None, names[name]): typing_note(category) for name, category in CATEGORIES.items()
    }
    for index, row in enumerate(coded):
        if not shows_whole(row.dream.text, _TEXT_WIDTH):
            notes[index, "text"] = f"Too long for a row. See all of it on '{_LONG_REPORTS}'."
    notes[None, "status"] = status_note()
    hidden = hidden_columns(coded)
    return Sheet(
        RECORD_SHEET, header, rows, "", widths, formats, _MARKS, 2, notes=notes, hidden=hidden
    )


def _skipped(coded: Sequence[CodedDream]) -> list[Sheet]:
    """A sheet, if one is needed, of the skipped rows. The longest is likeliest to be a dream."""
    rows = [
        [row.dream.series, row.dream.id, row.dream.text, str(row.status)]
        for row in sorted(coded, key=lambda row: -len(row.dream.text))
        if row.state == SKIPPED
    ]
    heading = f"{DERIVED}: the rows that are in no statistic, grey on that sheet. {BRING_BACK}"
    header = ["series", "id", "text", "status"]
    return [Sheet("Skipped", header, rows, heading, {"text": _TEXT_WIDTH})] if rows else []


def _long_reports(coded: Sequence[CodedDream]) -> list[Sheet]:
    """A sheet, if one is needed, where each report that a row can't show runs over several."""
    rows = [
        [row.dream.series, row.dream.id, piece]
        for row in coded
        if not shows_whole(row.dream.text, _TEXT_WIDTH)
        for paragraph in row.dream.text.splitlines()
        for piece in textwrap.wrap(paragraph, _PIECE, break_on_hyphens=False)
    ]
    heading = f"{DERIVED}: the reports that are too long to show there, for reading only."
    sheet = Sheet(_LONG_REPORTS, ["series", "id", "text"], rows, heading, {"text": 110})
    return [sheet] if rows else []


def _codes_sheet(
    title: str,
    coded: Sequence[CodedDream],
    categories: Iterable[Category],
    middle: list[str],
    cells: Callable[[Category, Code, Coding], Sequence[object]],
) -> Sheet:
    """A row for each code. `cells` gives its columns of `middle`."""
    rows = [
        [
            *(row.dream.series, row.dream.id, *cells(category, code, row.coding)),
            *(code.own_evidence, code.confidence and round(code.confidence, 3), str(row.status)),
        ]
        for row in coded
        if row.coding
        for category in categories
        for code in row.coding.codes.get(category.name, ())
    ]
    if len(rows) + 2 > EXCEL_ROWS:
        return _remark(
            title, "Too many codes for one sheet. Use: dreamcoder stats FILE --per dream"
        )
    header = ["series", "id", *middle, "evidence", "confidence", "status"]
    return Sheet(title, header, rows, _DERIVED, formats={"confidence": "0.000"}, marks=_MARKS)


def _characters(coded: Sequence[CodedDream]) -> Sheet:
    def cells(_: Category, code: Code, __: Coding) -> list[str]:
        return [code.symbol, *codes.class_words(code.symbol)]

    middle = ["code", "number", "gender", "identity", "age"]
    return _codes_sheet("Characters", coded, [CHARACTERS], middle, cells)


def _emotions(coded: Sequence[CodedDream]) -> Sheet:
    def cells(_: Category, code: Code, __: Coding) -> list[str]:
        return [code.written, codes.EMOTIONS[code.symbol], codes.describe(code.parties[0])]

    return _codes_sheet("Emotions", coded, [EMOTIONS], ["code", "emotion", "who"], cells)


def _events(coded: Sequence[CodedDream]) -> Sheet:
    def cells(category: Category, code: Code, coding: Coding) -> list[str]:
        return [category.label, code.written, in_words(category.name, code, coding)]

    return _codes_sheet("Events", coded, EVENTS.values(), ["category", "code", "in words"], cells)


def _summary(study: Study | None) -> Sheet:
    if study is None or len(study.summaries) > _MOST_GROUPS:
        too_many = f"Over {_MOST_GROUPS:,} groups. Use: dreamcoder stats FILE --format csv"
        return _remark("Summary", too_many if study else "No dream is coded.")
    columns, records = tables.statistics(study)
    header = tables.for_reading(columns)
    formats = {n: "0.000" for n in header if n.endswith(tuple(tables.COMPARISON_FIELDS))}
    rows = [[record.get(name) for name in header] for record in records]
    widths = {"indicator": 26, "label": 26}
    return Sheet("Summary", header, rows, _DERIVED, widths, formats, frozen_columns=2)
