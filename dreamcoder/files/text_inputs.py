"""A text file, a Word document, standard input or a folder of them, as dreams."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.plain_text import split_front_matter
from dreamcoder.files.formats.source import STDIN, name_of, read_text, readable, stem_of
from dreamcoder.files.formats.table import Table
from dreamcoder.files.formats.word import read_docx
from dreamcoder.files.layout.dream_rows import rows_as_dreams
from dreamcoder.files.layout.entry_starts import find_entries
from dreamcoder.files.layout.journal import check_one_report, entry_rows
from dreamcoder.files.layout.journal_lines import ID, Sort, read_line
from dreamcoder.files.layout.names import name_starts, with_role
from dreamcoder.files.layout.tables import TEXT, is_table, text_table
from dreamcoder.files.options import ReadOptions
from dreamcoder.messages import filtered, listing, log
from dreamcoder.records import Dream
from dreamcoder.text.letters import natural_key

JOURNALS = (*TEXT, ".docx")


def read_text_file(path: Path, options: ReadOptions, *, alone: bool) -> list[Dream]:
    """`alone` says that it is the only input, and so may well hold many reports."""
    text, name = _text(path, options), name_of(path)
    if not text.strip():
        raise DreamcoderError(f"{name} is empty. Check that it was saved.")
    if options.text_column or _is_table(text, path, options):
        return rows_as_dreams(text_table(text, name), stem_of(path), options)
    return _journal(name, stem_of(path), {"": text}, options, alone)


def read_folder(folder: Path, options: ReadOptions) -> list[Dream]:
    """Each text file is a report or a journal, and the folder that it lies in is its series."""
    files = [
        path
        for path in sorted(folder.rglob("*"), key=lambda path: natural_key(path.as_posix()))
        if path.is_file() and not any(p[0] in ".~" for p in path.relative_to(folder).parts)
    ]
    paths = [path for path in files if path.suffix and path.suffix.lower() in JOURNALS]
    if not paths:
        raise DreamcoderError(f"{folder} has no .txt files. Name tables in it one by one.")
    if others := sorted(set(files) - set(paths)):
        names = listing(path.name for path in others)
        log.warning(f"{folder}: not read, as they are not text files: {names}.")
    dreams, told = list[Dream](), count()
    journals: dict[Path, dict[str, str]] = {}
    for path in paths:
        with filtered(lambda _: next(told) < 3):  # Of files that are not UTF-8.
            text = _text(path, options)
        if _is_table(text, path, options):
            dreams += rows_as_dreams(text_table(text, str(path)), stem_of(path), options)
        else:
            own = journals.setdefault(path.parent, {})
            own[readable(path.name) if stem_of(path) in own else stem_of(path)] = text
    if (more := next(told) - 3) > 0:
        log.info(f"Nor are {more:,} more files.")
    for parent, texts in journals.items():
        dreams += _journal(str(parent), readable(parent.resolve().name), texts, options, False)
    return dreams


def _text(path: Path, options: ReadOptions) -> str:
    is_word = path.suffix.lower() == ".docx"
    return read_docx(path) if is_word else read_text(path, options.encoding)


def _is_table(text: str, path: Path, options: ReadOptions) -> bool:
    return not options.entry_start and is_table(text, piped=path == STDIN)


def _journal(
    name: str, series: str, texts: Mapping[str, str], options: ReadOptions, alone: bool
) -> list[Dream]:
    """`texts` has each file of a folder by its stem, or else one text by the empty string."""
    parts = {stem: split_front_matter(re.sub(r"\r\n?", "\n", text)) for stem, text in texts.items()}
    start, table = options.start, Table(name, [], [], header_row=0)
    lines = {s: [read_line(x, start) for x in t.strip().split("\n")] for s, (_, t) in parts.items()}
    counts = Counter(line.kind for own in lines.values() for line in own)
    if start and not counts[Sort.GIVEN, ""]:
        raise DreamcoderError(
            f"{name}: no line begins with '{options.entry_start}' (--entry-start)."
        )
    files = {}
    for stem, (front, text) in parts.items():
        rows = [{"text": text.strip()}]
        if options.entry_start != "none":
            entries = find_entries(lines[stem], counts)
            rows = entry_rows(entries, table, settled=bool(options.series_column)) or rows
        if not rows[1:] and options.split_blank_lines:
            rows = [rows[0] | {"text": t.strip()} for t in re.split(r"\n\s*\n", rows[0]["text"])]
        elif alone and not (rows[1:] or front or options.entry_start) and len(rows[0]) == 1:
            check_one_report(rows[0]["text"], table)
        files[stem] = [front | row for row in rows]
    rows = files[""] if "" in files else _named_after_files(files)
    if rows[1:] and {row.get("heading") for row in rows} == {rows[0].get("heading", "")}:
        table.passed += [row.pop("heading") for row in rows]
    table.notes += [f"{len(rows):,} entries."] if len(rows) > len(files) else []
    table.header = list(dict.fromkeys(key for row in rows for key in row))
    ids = with_role(table.header, "id")
    for number, row in enumerate(rows, 1):
        row |= {key: row.get(ID, str(number)) for key in ids if key not in row}
        table.rows.append((number, [row.get(key, "") for key in table.header]))
    dreams = rows_as_dreams(table, series, replace(options, text_column="text"))
    return [replace(dream, named_after_file=False) for dream in dreams]


def _named_after_files(files: Mapping[str, list[dict[str, str]]]) -> list[dict[str, str]]:
    """Ids from the files' names. ann_2.txt and tom_1.txt, or two journals, may be by two people."""
    names = dict(zip(files, name_starts(list(files)), strict=True))
    for stem, rows in files.items():
        if rows[1:] and not re.search(r"\d", stem):
            names[stem] = stem
        for number, row in enumerate(rows, 1):
            row[ID] = f"{stem}-{row.get(ID, number)}" if rows[1:] else stem
    several = 1 < len(set(names.values())) < sum(map(len, files.values()))
    return [({"name": names[s]} if several else {}) | r for s, rows in files.items() for r in rows]
