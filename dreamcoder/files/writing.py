"""Writing a table in the format that a file's name asks for."""

import io
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from dreamcoder.files.coded.coded_table import json_records, table_header, table_rows
from dreamcoder.files.formats.delimited import write_csv
from dreamcoder.files.formats.excel_writer import Sheet, check_fits, write_workbook
from dreamcoder.files.formats.jsonl import write_jsonl
from dreamcoder.files.output import STDOUT, atomically
from dreamcoder.records import CodedDream
from dreamcoder.text.letters import printable

CODED_FORMATS = (".xlsx", ".csv", ".jsonl")


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def is_sav(path: Path) -> bool:
    return path.suffix.lower() == ".sav"


def check_fits_output(path: Path, coded: Sequence[CodedDream]) -> None:
    for dream in (row.dream for row in coded) if is_workbook(path) else ():
        cells = dream.series, dream.id, dream.text, *dream.columns.values()
        check_fits(f"Series '{dream.series[:60]}', id '{dream.id[:60]}'", cells)


@contextmanager
def text_output(path: Path) -> Iterator[TextIO]:
    if path != STDOUT:
        # Excel needs the byte-order mark to read a CSV file as UTF-8.
        encoding = "utf-8-sig" if path.suffix.lower() == ".csv" else "utf-8"
        with atomically(path) as draft, draft.open("w", -1, encoding, "replace", "") as file:
            yield file
        return
    if sys.stdout.isatty():
        yield (held := io.StringIO())
        sys.stdout.write(printable(held.getvalue(), keep="\n"))
        return
    sys.stdout.flush()
    stream = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", errors="replace", newline="")
    try:
        yield stream
    finally:
        stream.detach().flush()


def save_table(
    path: Path,
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    hidden: Collection[str] = (),
) -> None:
    if is_workbook(path):
        write_workbook(path, [Sheet("Table", header, list(rows), hidden=hidden)])
        return
    with text_output(path) as stream:
        write_csv(stream, header, rows)


def save_coded_table(path: Path, coded: Sequence[CodedDream], *, optional: bool = True) -> None:
    """The coded table alone. `api.saving` gives a workbook its further sheets."""
    if path.suffix.lower() == ".jsonl":
        with text_output(path) as stream:
            write_jsonl(stream, json_records(coded))
    else:
        header = table_header(coded, optional=optional)
        save_table(path, header, table_rows(coded, header))
