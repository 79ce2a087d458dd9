"""Saving coded dreams or a plain table in the format that a file's name asks for."""

import io
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from dreamcoder.files.coded_table import json_records, table_header, table_rows
from dreamcoder.files.delimited import write_csv
from dreamcoder.files.excel_writer import Sheet, check_fits, write_workbook
from dreamcoder.files.jsonl import write_jsonl
from dreamcoder.files.output import STDOUT, atomically, check_output
from dreamcoder.records import CodedDream
from dreamcoder.text import printable

CODED_FORMATS = (".xlsx", ".csv", ".jsonl")


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def check_coded_output(
    path: Path, inputs: Sequence[Path], others: Sequence[Path], *, force: bool, in_place: bool
) -> None:
    """`in_place` lets the output replace the one input, where nothing in it would be lost."""
    same = in_place and len(inputs) == 1 and path.exists() and inputs[0].resolve() == path.resolve()
    check_output(path, CODED_FORMATS, force=force, inputs=others if same else [*inputs, *others])
    if same and is_workbook(path):
        from dreamcoder.reports.workbook import check_replaceable

        check_replaceable(path)


def check_fits_output(path: Path, coded: Sequence[CodedDream]) -> None:
    for dream in (row.dream for row in coded) if is_workbook(path) else ():
        cells = dream.series, dream.id, dream.text, *dream.columns.values()
        check_fits(f"Series '{dream.series[:60]}', id '{dream.id[:60]}'", cells)


@contextmanager
def text_output(path: Path) -> Iterator[TextIO]:
    if path != STDOUT:
        # Excel needs the byte-order mark to read a CSV file as UTF-8.
        encoding = "utf-8-sig" if path.suffix.lower() == ".csv" else "utf-8"
        with atomically(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
            yield file
        return
    if sys.stdout.isatty():
        yield (held := io.StringIO())
        sys.stdout.write(printable(held.getvalue(), keep="\n"))
        return
    sys.stdout.flush()
    stream = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", newline="")
    try:
        yield stream
    finally:
        stream.detach().flush()


def save_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    if is_workbook(path):
        write_workbook(path, [Sheet("Table", header, list(rows))])
        return
    with text_output(path) as stream:
        write_csv(stream, header, rows)


def save_blank(path: Path, coded: Sequence[CodedDream], about: Mapping[str, object]) -> None:
    """A table to code by hand. As a workbook, it has the legend and no derived sheets."""
    if is_workbook(path):
        from dreamcoder.reports.workbook import write_blank_workbook

        write_blank_workbook(path, coded, about)
    else:
        save_coded(path, coded, about)


def save_coded(path: Path, coded: Sequence[CodedDream], about: Mapping[str, object]) -> None:
    if is_workbook(path):
        from dreamcoder.analysis.grouping import Choice
        from dreamcoder.analysis.summary import Against, analyse
        from dreamcoder.reports.workbook import write_coded_workbook

        counted = any(row.coding for row in coded)
        study = analyse(coded, Choice(), Against("none"), lambda _: None) if counted else None
        write_coded_workbook(path, coded, study, about)
    elif path.suffix.lower() == ".jsonl":
        with text_output(path) as stream:
            write_jsonl(stream, json_records(coded))
    else:
        header = table_header(coded)
        save_table(path, header, table_rows(coded, header))
