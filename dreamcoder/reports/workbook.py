"""The coded workbook: the record, the sheets derived from it, and About."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from dreamcoder import __version__
from dreamcoder.analysis import tables
from dreamcoder.analysis.names import NAME_COLUMNS, frequent_names
from dreamcoder.analysis.summary import Study
from dreamcoder.errors import DreamcoderError, listing
from dreamcoder.files.coded.coded_table import table_header, table_rows
from dreamcoder.files.formats.excel_reader import OWN_SHEETS, RECORD_SHEET, read_about, sheet_titles
from dreamcoder.files.formats.excel_writer import Sheet, write_workbook
from dreamcoder.files.layout.columns import CONTRACT
from dreamcoder.records import REVIEW, SKIPPED, CodedDream
from dreamcoder.scheme import codes

CITATIONS = {
    "Cite: the system": "Hall, C. S., & Van de Castle, R. L. (1966). "
    "The content analysis of dreams.",
    "Cite: the method": "Cortal, G. (2024). Sequence-to-sequence language models for character "
    "and emotion detection in dream narratives. LREC-COLING 2024.",
    "Cite: the data": "Domhoff, G. W., & Schneider, A. (2008). DreamBank. "
    "doi:10.1016/j.concog.2008.06.010",
}
NORMS_NOTE = (
    "The norms are recomputed from DreamBank's codings, and can differ by about a point from "
    "the printed tables."
)
NAMES_PER_SERIES = 30
#: The lines of About that tell how the codes were made, which a rebuilt workbook keeps.
CODING_LINES = (
    *("Input", "Sample", "Shard", "Cast list", "Model", "Base model", "Scheme", "Backend"),
    *("Dreamer's age", "Review below confidence"),
)

_MOST_GROUPS = 3000
_CHECKSUM = "Checksum of the codes"
_DERIVED = (
    "Derived from the Dreams sheet when this file was written, before corrections. "
    "Correct codes there, then rebuild this sheet with: dreamcoder stats FILE -o NEW.xlsx"
)
_MARKS = {("status", REVIEW): "FFF2CC", ("status", SKIPPED): "E7E6E6"}
_PLAIN_NUMBER = re.compile(r"0|-?[1-9]\d{0,9}|-?(?:0|[1-9]\d{0,6})\.\d{0,7}[1-9]")
_STATUSES = {
    "ok": "Coded by the model, with no doubt raised. It can still be wrong.",
    "review: ...": "Coded, but worth a look first (yellow). Counted in the statistics.",
    "checked": "Type this once you have verified a row. Only such rows serve to train or evaluate.",
    "skipped: ...": "Not coded (grey), and in no statistic. To code it yourself, type 'checked'.",
}


def checksum(coded: Sequence[CodedDream]) -> str:
    """Changes with the codes, but not with the order of the rows or the way codes are typed."""
    rows = sorted(
        repr((row.dream.series, row.dream.id, sorted(item.written for item in row.coding.items)))
        for row in coded
        if row.coding
    )
    return "sha256:" + hashlib.sha256("\n".join(rows).encode()).hexdigest()[:16]


def is_stale(path: Path, coded: Sequence[CodedDream]) -> bool:
    """Whether the workbook has derived sheets that were made from other codes than `coded`."""
    return read_about(path).get(_CHECKSUM) not in (None, checksum(coded))


def check_replaceable(path: Path) -> None:
    """A workbook is rebuilt in place only if that loses none of the user's own sheets."""
    if own := [title for title in sheet_titles(path) if title not in OWN_SHEETS]:
        raise DreamcoderError(
            f"Rewriting {path} would lose its sheets {listing(own)}. Give the output another name."
        )


def write_coded_workbook(
    path: Path, coded: Sequence[CodedDream], study: Study | None, about: Mapping[str, object]
) -> None:
    sheets = [_record(coded), _characters(coded), _emotions(coded), _summary(study)]
    names = frequent_names(coded, NAMES_PER_SERIES)
    sheets.append(Sheet("Names", NAME_COLUMNS, names, _DERIVED))
    lines = {**about, _CHECKSUM: checksum(coded), "Norms": NORMS_NOTE}
    write_workbook(path, [*sheets, about_sheet(lines | dict(_legend()))])


def write_blank_workbook(
    path: Path, coded: Sequence[CodedDream], about: Mapping[str, object]
) -> None:
    write_workbook(path, [_record(coded), about_sheet({**about, **dict(_legend())})])


def about_sheet(lines: Mapping[str, object]) -> Sheet:
    rows = [list(line) for line in {"dreamcoder": __version__, **lines, **CITATIONS}.items()]
    return Sheet(
        "About", ["item", "value"], rows, widths={"item": 26, "value": 110}, filtered=False
    )


def _legend() -> Iterator[tuple[str, str]]:
    def spelt(symbols: Mapping[str, str]) -> str:
        return ", ".join(f"{symbol} {word}" for symbol, word in symbols.items())

    yield "How to correct", "Retype 'characters' and 'emotions' on the Dreams sheet."
    yield "A character", "Status, gender, identity and age: 1FMA is the dreamer's adult mother."
    yield from ((f"Legend: {name}", spelt(symbols)) for name, symbols in codes.CLASSES.items())
    yield "Legend: not human", f"Status, then {spelt(codes.NON_HUMANS)}."
    yield "An emotion", "Who feels it, then what: D AP. D is the dreamer; D+1FKA is two together."
    yield "Legend: emotion", spelt(codes.EMOTIONS)
    yield "Confidence", "From 0 to 1: the model's probability for the whole row, or for one code."
    yield from ((f"Status {status}", meaning) for status, meaning in _STATUSES.items())


def _as_number(cell: object) -> object:
    """A CSV's "19" as a number, so that Excel can average it. "007" and "1.50" stay text."""
    if isinstance(cell, str) and _PLAIN_NUMBER.fullmatch(cell):
        return float(cell) if "." in cell else int(cell)
    return cell


def _record(coded: Sequence[CodedDream]) -> Sheet:
    header, own = table_header(coded), len(CONTRACT)
    rows = [[*row[:own], *map(_as_number, row[own:])] for row in table_rows(coded, header)]
    widths = {"text": 70, "characters": 22, "emotions": 18, "evidence": 45, "status": 22}
    formats = {"series": "@", "id": "@", "confidence": "0.000"}
    return Sheet(RECORD_SHEET, header, rows, "", widths, formats, _MARKS, frozen_columns=2)


def _codes_sheet(title: str, middle: list[str], rows: list[list[object]]) -> Sheet:
    header = ["series", "id", *middle, "evidence", "confidence", "status"]
    return Sheet(title, header, rows, _DERIVED, formats={"confidence": "0.000"}, marks=_MARKS)


def _characters(coded: Sequence[CodedDream]) -> Sheet:
    rows: list[list[object]] = [
        [
            *(row.dream.series, row.dream.id, c.symbol, *codes.class_words(c.symbol)),
            *(c.evidence, c.confidence and round(c.confidence, 3), row.status),
        ]
        for row in coded
        for c in (row.coding.characters if row.coding else ())
    ]
    return _codes_sheet("Characters", ["code", "number", "gender", "identity", "age"], rows)


def _emotions(coded: Sequence[CodedDream]) -> Sheet:
    rows: list[list[object]] = [
        [
            *(row.dream.series, row.dream.id, e.written, codes.EMOTIONS[e.symbol]),
            *(
                codes.describe(e.parties[0]),
                e.evidence,
                e.confidence and round(e.confidence, 3),
                row.status,
            ),
        ]
        for row in coded
        for e in (row.coding.codes.get("emotions", ()) if row.coding else ())
    ]
    return _codes_sheet("Emotions", ["code", "emotion", "who"], rows)


def _summary(study: Study | None) -> Sheet:
    if study is None or len(study.summaries) > _MOST_GROUPS:
        too_many = f"Over {_MOST_GROUPS:,} groups. Use: dreamcoder stats FILE --format csv"
        return Sheet("Summary", ["note"], [[too_many if study else "No dream is coded."]], _DERIVED)
    header, records = tables.statistics(study)
    formats = {n: "0.000" for n in header if n.endswith(tuple(tables.COMPARISON_FIELDS))}
    rows = [[record.get(name) for name in header] for record in records]
    widths = {"indicator": 26, "label": 26}
    return Sheet("Summary", header, rows, _DERIVED, widths, formats, frozen_columns=2)
