"""The coded workbook: the record, the sheets derived from it, and About."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from dreamcoder import __version__
from dreamcoder.cast.proposal import NAME_COLUMNS, frequent_names
from dreamcoder.files.about import About
from dreamcoder.files.coded.code_columns import record_names
from dreamcoder.files.coded.coded_table import checksum, table_header, table_rows
from dreamcoder.files.coded.evidence_cell import EVENT_EVIDENCE, EVIDENCE
from dreamcoder.files.formats.excel_writer import Sheet, shows_whole, write_workbook
from dreamcoder.files.layout.tables import RECORD_SHEET
from dreamcoder.files.limits import EXCEL_ROWS
from dreamcoder.files.own_sheets import ABOUT, DERIVED, LONG_REPORTS
from dreamcoder.files.private_columns import hidden_columns
from dreamcoder.files.updating import Original
from dreamcoder.records import REVIEW, SKIPPED, Code, CodedDream, Coding, Member, carried_columns
from dreamcoder.reports import tables
from dreamcoder.reports.further_tables import frequent_sheet
from dreamcoder.reports.legend import BRING_BACK, STATUS_NOTE, legend, typing_note
from dreamcoder.reports.methods import SOURCES
from dreamcoder.scheme.categories import CATEGORIES, CHARACTERS, EMOTIONS, EVENTS, Category
from dreamcoder.scheme.codes import DREAMER
from dreamcoder.scheme.plain_words import describe, in_words
from dreamcoder.study.focus import meant
from dreamcoder.study.study import Study

NORMS_NOTE = (
    "The norms are recomputed from DreamBank's codings, and can differ by about a point from "
    "the printed tables."
)
NAMES_PER_SERIES = 30
_MOST_GROUPS = 3000
_TEXT_WIDTH, _PIECE = 70, 1200
_LOCKED = "They are rebuilt from the reports and codes. Keep notes on a sheet of your own."
_DERIVED = (
    f"{DERIVED} when this file was written, before corrections, and locked. "
    "Correct codes there, then rebuild this sheet with: dreamcoder stats FILE -o NEW.xlsx"
)
_MARKS = {("status", str(REVIEW)): "FFF2CC", ("status", str(SKIPPED)): "E7E6E6"}
_PLAIN_NUMBER = re.compile(r"0|-?[1-9]\d{0,9}|-?(?:0|[1-9]\d{0,6})\.\d{0,7}[1-9]")
_PARTIES = "who", "their name", "to whom", "the other's name"
#: The sheets with a row for each code: their categories, and the columns that describe one.
_CODE_SHEETS = {
    "Characters": ([CHARACTERS], ["code", "number", "gender", "identity", "age"]),
    "Emotions": ([EMOTIONS], ["code", "emotion", "who"]),
    "Events": ([*EVENTS.values()], ["category", "code", "in words", *_PARTIES]),
}


def write_coded_workbook(
    path: Path,
    coded: Sequence[CodedDream],
    study: Study | None,
    about: About,
    original: Original | None = None,
    more: Sequence[Sheet] = (),
) -> None:
    """A fresh workbook, or the `original` that the rows were read from with new derived sheets."""
    with_events = any(name in EVENTS for row in coded if row.coding for name in row.coding.codes)
    sheets = [_codes(title, coded) for title in _CODE_SHEETS if with_events or title != "Events"]
    names = Sheet("Names", NAME_COLUMNS, frequent_names(coded, NAMES_PER_SERIES), _DERIVED)
    sheets += [
        _summary(study),
        *frequent_sheet(study, _DERIVED),
        names,
        *_skipped(coded),
        *_long_reports(coded),
    ]
    sheets += [about_sheet(_completed(about, coded).lines() | legend()), *more]
    if original:
        gone = original.occasional_sheets(but={sheet.title for sheet in sheets})
        sheets += [_remark(title, "Nothing to show.") for title in gone]
        original.write(path, coded, _locked(sheets))
    else:
        write_workbook(path, [_record(coded, with_events), *_locked(sheets)])


def write_blank_workbook(
    path: Path, coded: Sequence[CodedDream], about: About, *, optional: bool
) -> None:
    sheets = [*_long_reports(coded), about_sheet(about.lines() | legend(optional=optional))]
    write_workbook(path, [_record(coded, True, optional), *_locked(sheets)])


def _locked(sheets: Sequence[Sheet]) -> list[Sheet]:
    return [replace(sheet, locked=True) for sheet in sheets]


def _remark(title: str, remark: str) -> Sheet:
    return Sheet(title, ["note"], [[remark]], _DERIVED)


def about_sheet(lines: Mapping[str, object]) -> Sheet:
    rows = [list(line) for line in {"dreamcoder": __version__, **lines, **SOURCES}.items()]
    return Sheet(ABOUT, ["item", "value"], rows, widths={"item": 26, "value": 110}, filtered=False)


def _completed(about: About, coded: Sequence[CodedDream]) -> About:
    codings = [row.coding for row in coded if row.coding]
    counts = {c.label: sum(name in k.codes for k in codings) for name, c in CATEGORIES.items()}
    some = [
        name if count == len(codings) else f"{name} ({count:,} of {len(codings):,} reports)"
        for name, count in counts.items()
        if count
    ]
    absent = ", ".join(name for name, count in counts.items() if not count)
    about = replace(about, categories=", ".join(some) or "none", not_coded=absent or "none")
    return replace(about, checksum=checksum(coded), norms=NORMS_NOTE, locked=_LOCKED)


def _as_number(cell: object) -> object:
    """A CSV's "19" as a number, so that Excel can average it. "007" and "1.50" stay text."""
    if isinstance(cell, str) and _PLAIN_NUMBER.fullmatch(cell):
        return float(cell) if "." in cell else int(cell)
    return cell


def _record(coded: Sequence[CodedDream], with_events: bool, optional: bool = True) -> Sheet:
    """Where events are in use they stand beside the emotions, since people correct them there."""
    header, carried = table_header(coded, optional=optional), carried_columns(coded)
    names = record_names(carried)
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
    notes: dict[tuple[int | None, str], str] = {(None, "status"): STATUS_NOTE}
    notes |= {(None, names[name]): typing_note(category) for name, category in CATEGORIES.items()}
    for index, row in enumerate(coded):
        if not shows_whole(row.dream.text, _TEXT_WIDTH):
            notes[index, "text"] = f"Too long for a row. See all of it on '{LONG_REPORTS}'."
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
    sheet = Sheet(LONG_REPORTS, ["series", "id", "text"], rows, heading, {"text": 110})
    return [sheet] if rows else []


def _codes(title: str, coded: Sequence[CodedDream]) -> Sheet:
    categories, middle = _CODE_SHEETS[title]
    rows = [
        [
            *(row.dream.series, row.dream.id, *_described(category, code, row.coding)),
            *(code.own_evidence, code.confidence and round(code.confidence, 3), str(row.status)),
        ]
        for row in coded
        if row.coding
        for category in categories
        for code in row.coding.codes.get(category.name, ())
    ]
    if len(rows) + 2 > EXCEL_ROWS:
        return _remark(title, "Too many codes for a sheet. Use: dreamcoder stats FILE --per dream")
    header = ["series", "id", *middle, "evidence", "confidence", "status"]
    return Sheet(title, header, rows, _DERIVED, formats={"confidence": "0.000"}, marks=_MARKS)


def _described(category: Category, code: Code, coding: Coding) -> list[str]:
    if category is CHARACTERS:
        return [code.symbol, *code.character.words]
    if category is EMOTIONS:
        return [code.written, category.symbols[code.symbol], describe(code.parties[0])]
    parties = [own for party in code.members for own in _party(party, coding)]
    said = in_words(category.name, code, coding)
    return [category.label, code.written, said, *parties, *[""] * (len(_PARTIES) - len(parties))]


def _party(members: Sequence[Member], coding: Coding) -> tuple[str, str]:
    """Its code, and the report's words for those in it: "Ann or Sue" where the code is both's."""
    names = []
    for member in members:
        words = [coding.characters[index].own_evidence for index in meant(member, coding)]
        own = "the dreamer" if member[0] == DREAMER else " or ".join(w or "?" for w in words)
        names.append(own if any(words) or member[0] == DREAMER else "?")
    return "+".join(symbol for symbol, _ in members), " and ".join(names) * (set(names) != {"?"})


def _summary(study: Study | None) -> Sheet:
    if study is None or len(study.summaries) > _MOST_GROUPS:
        too_many = f"Over {_MOST_GROUPS:,} groups. Use: dreamcoder stats FILE --format csv"
        return _remark("Summary", too_many if study else "No dream is coded.")
    header, rows = tables.statistics(study, only_coded=True)
    formats = {
        n: "0.000" for n in header if n.endswith((*tables.COMPARISON_FIELDS, "_start", "_end"))
    }
    widths = {"indicator": 26, "label": 26}
    return Sheet("Summary", header, list(rows), _DERIVED, widths, formats, frozen_columns=2)
