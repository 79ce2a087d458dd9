"""The rows of a table as coded dreams. Not coded is never zero."""

from dataclasses import replace

from dreamcoder.files.coded import layout_checks as checks
from dreamcoder.files.coded.code_columns import record_columns
from dreamcoder.files.coded.json_codes import spread_events
from dreamcoder.files.coded.row_reader import RowReader
from dreamcoder.files.coded.stale_codes import without_stale_codes
from dreamcoder.files.coded.untouched import without_untouched
from dreamcoder.files.formats.table import Table, cell_text
from dreamcoder.files.layout import columns
from dreamcoder.files.layout.dream_rows import table_dreams
from dreamcoder.files.layout.names import has_role
from dreamcoder.files.options import ReadOptions
from dreamcoder.messages import log
from dreamcoder.records import SKIPPED, CodedDream, Status
from dreamcoder.scheme import codes
from dreamcoder.text.screening import no_report


def table_coded(
    table: Table, stem: str, options: ReadOptions, *, need_text: bool
) -> list[CodedDream]:
    table = spread_events(table)
    record = record_columns(table, options)
    text: str | None
    if need_text or options.text_column:
        text = columns.text_column(table, options.text_column, list(record.values()))
    elif columns.is_coded_table(table):
        text = table.header[2]
    else:
        text = _reports_if_any(table, record)
    used = list(record.values())
    dreams = table_dreams(table, stem, options, text=text, record=used, coding=need_text)
    default = codes.MERGED if columns.is_released_corpus(table) else codes.FULL
    reader = RowReader(table, record, options.input_scheme or default, options.empty_rows == "none")
    places = {role: table.header.index(name) for role, name in record.items()}
    screen = "status" not in record and any(dream.text for dream in dreams)
    coded = []
    for dream, (number, cells) in zip(dreams, table.rows, strict=True):
        row = reader.read(dream, number, {role: cells[index] for role, index in places.items()})
        if screen and checks.is_empty(row.coding) and (reason := no_report(dream.text)):
            row = replace(row, coding=None, status=Status(SKIPPED, reason))
        coded.append(row)
    numbers = [number for number, _ in table.rows]
    reports = text and (need_text or options.text_column or has_role(text, "text"))
    if reports and any(dream.text.strip() for dream in dreams):
        coded = without_stale_codes(table.name, numbers, coded)
    coded = without_untouched(table.name, coded)
    if "status" not in record:
        checks.refuse_a_row_per_code(table.name, coded)
    coded = checks.settle_empty_rows(table, coded, options.empty_rows)
    checks.warn_of_slips(table.name, [f"row {number}" for number in numbers], coded)
    unsaid = "scheme" not in record and not options.input_scheme and default == codes.FULL
    if unsaid and checks.looks_merged(coded):
        log.info(
            f"{table.name}: taken to be in the merged scheme, since no symbol is outside it, so "
            "family and friends percent are not given. If it isn't, add --input-scheme full."
        )
        coded = [replace(row, coding=row.coding and row.coding.merged()) for row in coded]
    return coded


def _reports_if_any(table: Table, record: dict[str, str]) -> str | None:
    """Codes can be counted without the reports, so a few remarks must not be taken for them."""

    def holds_reports(name: str) -> bool:
        cells = [cell_text(cell) for cell in table.column(name)[:1000]]
        if has_role(name, "text"):
            return any(len(cell.split()) > 2 for cell in cells)
        worded = (not no_report(cell) for cell in cells)
        return not has_role(name, "remarks") and sum(worded) > len(cells) / 2

    found = list(filter(holds_reports, columns.text_candidates(table, list(record.values()))))
    if len(found) > 1:
        log.info(f"{table.name}: words are not counted. Name the reports with --text-column.")
    return found[0] if len(found) == 1 else None
