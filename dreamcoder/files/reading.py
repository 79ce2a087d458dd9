"""From paths to dreams, coded or not: each file goes to the reader of its format."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from dreamcoder.errors import DreamcoderError, Note, listing
from dreamcoder.files import limits
from dreamcoder.files.coded.code_columns import has_codes
from dreamcoder.files.coded.coded_rows import table_coded
from dreamcoder.files.coded.dreambank import read_dreambank
from dreamcoder.files.formats.decoding import decode
from dreamcoder.files.formats.delimited import find_separator, read_delimited, unguard
from dreamcoder.files.formats.excel_reader import read_sheet
from dreamcoder.files.formats.jsonl import read_jsonl
from dreamcoder.files.formats.table import Table, names_content
from dreamcoder.files.layout import columns
from dreamcoder.files.layout.dream_rows import table_dreams
from dreamcoder.files.layout.journal import read_journal
from dreamcoder.files.layout.names import find_name, normal
from dreamcoder.files.options import ReadOptions
from dreamcoder.records import CodedDream, Dream
from dreamcoder.text import natural_key

STDIN = Path("-")
EXCEL = (".xlsx", ".xlsm")
_TEXT = (".txt", ".text", ".md", "")
_DELIMITED = (".csv", ".tsv", ".tab")
_JSONL = (".jsonl", ".ndjson")


def read_dreams(paths: Sequence[Path], options: ReadOptions, note: Note) -> list[Dream]:
    """The reports in the inputs, in order. Any codes in them are ordinary columns."""
    dreams = [dream for path in distinct(paths) for dream in _dreams(path, options, note)]
    check_reports(dreams)
    return dreams


def read_coded(
    paths: Sequence[Path],
    options: ReadOptions,
    note: Note,
    *,
    need_text: bool = False,
    adding: bool = False,
) -> list[CodedDream]:
    """Every row of the inputs with its codes, the skipped and the uncoded ones too.

    `adding` is for a table that is about to be completed: with no status column, its rows
    without codes are the ones that wait.
    """
    options = replace(options, empty_rows="uncoded") if adding else options
    coded = []
    for path in distinct(paths):
        with _opening(path):
            if path.is_dir():
                raise DreamcoderError(f"{path} is a folder. Name the coded files in it.")
            if path.suffix.lower() == ".xml":
                coded += _xml(path, options, note)
            else:
                table = read_table(path, options, codes=True)
                coded += table_coded(table, _stem(path), options, note, need_text=need_text)
    if need_text:
        check_reports([row.dream for row in coded])
    return coded


def check_reports(dreams: Sequence[Dream]) -> None:
    limits.check_rows("The input", len(dreams))
    for dream in dreams:
        limits.check_report(f"Series '{dream.series}', id '{dream.id}'", dream.text)


def read_table(path: Path, options: ReadOptions, *, codes: bool = False) -> Table:
    """The table in a file. `codes` says which sheet of a workbook is looked for."""
    suffix = path.suffix.lower()
    with _opening(path):
        if suffix in EXCEL:
            table = read_sheet(path, options.sheet, lambda t: _promise(t, options, codes))
        elif suffix in _JSONL:
            return read_jsonl(_text(path, options), str(path))
        elif suffix in _DELIMITED + _TEXT:
            table = read_delimited(_text(path, options), str(path))
        else:
            raise DreamcoderError(
                f"Can't read {suffix} files such as {path}. Save it as .xlsx, .csv or .txt "
                "(.tsv, .jsonl and DreamBank's .xml are read too)."
            )
    if suffix not in EXCEL and set(map(normal, table.header)) >= {"characters", "coder", "scheme"}:
        table.header = list(map(unguard, table.header))
        table.rows = [(n, [c and unguard(str(c)) for c in cells]) for n, cells in table.rows]
    return table


def _promise(table: Table, options: ReadOptions, codes: bool) -> int:
    """How likely a sheet is to be the one with the dreams."""
    given = options.characters_column or options.emotions_column if codes else options.text_column
    if not table.rows:
        return 0
    if given or codes:
        return int(
            bool(find_name(table.header, given.split(",")[0])) if given else has_codes(table)
        )
    lengths = columns.prose_lengths(table)
    return bool(lengths) + names_content(list(lengths))


def distinct(paths: Sequence[Path]) -> Sequence[Path]:
    if len({path.resolve() for path in paths}) < len(paths):
        raise DreamcoderError("An input is named twice, so its dreams would count twice.")
    return paths


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        if path != STDIN and not path.is_dir():
            limits.check_size(str(path), path.stat().st_size, limits.FILE_BYTES)
            if path.is_file() and not path.stat().st_size:
                raise DreamcoderError(f"{path} is empty. Check that it was saved.")
        yield
    except FileNotFoundError as error:
        raise DreamcoderError(f"There is no file {path}. Check the name and the folder.") from error
    except OSError as error:
        raise DreamcoderError(
            f"Can't read {path} ({error.strerror}). If it is open in another program, close it."
        ) from error


def _stem(path: Path) -> str:
    return "stdin" if path == STDIN else path.stem


def _text(path: Path, options: ReadOptions) -> str:
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if path == STDIN else path.read_bytes()
    name = "Standard input" if path == STDIN else str(path)
    limits.check_size(name, len(data), limits.FILE_BYTES)
    return decode(data, name, options.encoding)


def _xml(path: Path, options: ReadOptions, note: Note) -> list[CodedDream]:
    if options.age_column not in (None, "age", "dreamer_age"):
        raise DreamcoderError(f"For {path}, --dreamer-age is adult, teenager or child.")
    coded = read_dreambank(path, note, keep_ed=options.paper_conditions)
    if age := options.dreamer_age:
        return [replace(row, dream=replace(row.dream, age=age)) for row in coded]
    return coded


def _dreams(path: Path, options: ReadOptions, note: Note) -> list[Dream]:
    suffix = path.suffix.lower()
    with _opening(path):
        if path.is_dir():
            return _folder(path, options, note)
        if suffix == ".xml":
            return [row.dream for row in _xml(path, options, lambda _: None)]
        if suffix not in _TEXT:
            return rows_as_dreams(read_table(path, options), path.stem, options, note)
        text = _text(path, options)
    name = "Standard input" if path == STDIN else str(path)
    if not text.strip():
        raise DreamcoderError(f"{name} is empty. Check that it was saved.")
    if _is_tabbed(text):
        return rows_as_dreams(read_delimited(text, name, "\t"), _stem(path), options, note)
    if options.text_column:
        return rows_as_dreams(read_delimited(text, name), _stem(path), options, note)
    return _journal(text, name, _stem(path), options, note)


def rows_as_dreams(table: Table, stem: str, options: ReadOptions, note: Note) -> list[Dream]:
    text = columns.text_column(table, options.text_column, []) if table.rows else None
    return table_dreams(table, stem, options, note, text=text, record=[])


def _is_tabbed(text: str) -> bool:
    """Whether a text file has a tabbed header, as against indents or tabs after entry numbers."""
    line = next((line for line in text[:100_000].splitlines()[:10] if "\t" in line.strip()), "")
    return bool(line) and not re.match(r"\s*#?\d", line) and find_separator(text) == "\t"


def _journal(text: str, name: str, series: str, options: ReadOptions, note: Note) -> list[Dream]:
    if options.age_column:
        raise DreamcoderError(
            f"{name} has no column '{options.age_column}'. "
            "For plain text, --dreamer-age is adult, teenager or child."
        )
    entries = read_journal(text, name, options.split_blank_lines, note)
    dated = any(entry.date for entry in entries)
    return [
        Dream(
            series,
            entry.id or str(number),
            entry.text,
            options.dreamer_age or "adult",
            {"date": entry.date or ""} if dated else {},
            numbered=entry.id is None,
        )
        for number, entry in enumerate(entries, 1)
    ]


def _folder(folder: Path, options: ReadOptions, note: Note) -> list[Dream]:
    """Each text file is a report, and the folder that it lies in is its series."""
    files = [
        path
        for path in sorted(folder.rglob("*"), key=lambda path: natural_key(path.as_posix()))
        if path.is_file() and not any(p[0] in ".~" for p in path.relative_to(folder).parts)
    ]
    texts = [path for path in files if path.suffix and path.suffix.lower() in _TEXT]
    if not texts:
        raise DreamcoderError(f"{folder} has no .txt files. Name tables in it one by one.")
    if others := sorted(set(files) - set(texts)):
        note(f"{folder}: not read, as they are not text files: {listing(p.name for p in others)}.")
    dreams = []
    for path in texts:
        limits.check_size(str(path), path.stat().st_size, limits.FILE_BYTES)
        text = _text(path, options)
        if _is_tabbed(text):
            dreams += _dreams(path, options, note)
            continue
        found = _journal(text, str(path), path.resolve().parent.name, options, note)
        for dream in found:
            name = path.stem if len(found) == 1 else f"{path.stem}-{dream.id}"
            dreams.append(replace(dream, id=name, numbered=False))
    return dreams
