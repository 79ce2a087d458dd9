"""A text file, standard input or a folder of text files: a table, a journal or one report."""

import re
from dataclasses import replace
from pathlib import Path

from dreamcoder.errors import DreamcoderError, Note, listing, warning
from dreamcoder.files.formats.source import STDIN, name_of, read_text, stem_of
from dreamcoder.files.layout.ages import age_group, warn_of_young_dreamers
from dreamcoder.files.layout.columns import carried_names
from dreamcoder.files.layout.dream_rows import rows_as_dreams
from dreamcoder.files.layout.journal import Entry, find_entries, read_paragraphs
from dreamcoder.files.layout.names import has_role, with_role
from dreamcoder.files.layout.separator import has_header, has_only_rows
from dreamcoder.files.layout.tables import JSON_START, TEXT, text_table
from dreamcoder.files.options import ReadOptions
from dreamcoder.records import Dream
from dreamcoder.text import natural_key


def read_text_file(path: Path, options: ReadOptions, note: Note) -> list[Dream]:
    text = read_text(path, options.encoding, note)
    if not text.strip():
        raise DreamcoderError(f"{name_of(path)} is empty. Check that it was saved.")
    if options.text_column or _is_table(text, piped=path == STDIN):
        return rows_as_dreams(text_table(text, name_of(path)), stem_of(path), options, note)
    entries = _entries(text, name_of(path), options, note)
    dreams = [_dream(entry, stem_of(path), n, options) for n, entry in enumerate(entries, 1)]
    if not options.dreamer_age:
        warn_of_young_dreamers(name_of(path), [dream.age for dream in dreams], note)
    return dreams


def read_folder(folder: Path, options: ReadOptions, note: Note) -> list[Dream]:
    """Each text file is a report, and the folder that it lies in is its series."""
    files = [
        path
        for path in sorted(folder.rglob("*"), key=lambda path: natural_key(path.as_posix()))
        if path.is_file() and not any(p[0] in ".~" for p in path.relative_to(folder).parts)
    ]
    texts = [path for path in files if path.suffix and path.suffix.lower() in TEXT]
    if not texts:
        raise DreamcoderError(f"{folder} has no .txt files. Name tables in it one by one.")
    if others := sorted(set(files) - set(texts)):
        names = listing(path.name for path in others)
        note(warning(f"{folder}: not read, as they are not text files: {names}."))
    dreams = []
    files_of: dict[str, list[str]] = {}
    for path in texts:
        lines: list[str] = []
        dreams += _in_folder(path, options, lines.append)
        for line in lines:
            files_of.setdefault(line.replace(str(path), "\0"), []).append(str(path))
    for line, paths in files_of.items():
        note(line.replace("\0", listing(paths, 3)))
    return dreams


def _in_folder(path: Path, options: ReadOptions, note: Note) -> list[Dream]:
    text = read_text(path, options.encoding, note)
    if _is_table(text):
        return rows_as_dreams(text_table(text, str(path)), path.stem, options, note)
    entries, dreams = _entries(text, str(path), options, note), []
    for number, entry in enumerate(entries, 1):
        dream = _dream(entry, path.resolve().parent.name, number, options)
        if not with_role(list(entry.fields), "id"):
            dream = replace(dream, id=path.stem if len(entries) == 1 else f"{path.stem}-{dream.id}")
        dreams.append(replace(dream, numbered=False))
    if not options.dreamer_age:
        warn_of_young_dreamers(str(path), [dream.age for dream in dreams], note)
    return dreams


def _is_table(text: str, *, piped: bool = False) -> bool:
    if JSON_START.match(text) or has_header(text):
        return True
    # A pipe has no file name to tell a table of one column from a journal with a title.
    first, _, rest = text.strip().partition("\n")
    one_column = piped and has_role(first, "text") and not re.search(r"\n\s*\n", text.strip())
    return bool(one_column and rest) and not find_entries(text, "", lambda _: None)


def _entries(text: str, name: str, options: ReadOptions, note: Note) -> list[Entry]:
    if options.age_column:
        raise DreamcoderError(
            f"{name} has no column '{options.age_column}'. "
            "For plain text, --dreamer-age is adult, teenager or child."
        )
    if entries := find_entries(text, name, note):
        return entries
    if has_only_rows(text):
        raise DreamcoderError(
            f"{name} seems to be a table, and a table needs a header. Add a first line that names "
            "its columns, with 'text' for the reports and the same separator."
        )
    return read_paragraphs(text, name, options.split_blank_lines, note)


def _dream(entry: Entry, series: str, number: int, options: ReadOptions) -> Dream:
    fields = dict(entry.fields)
    series, named_id = (
        next((fields.pop(key) for key in with_role(list(fields), role)[:1]), None) or default
        for role, default in (("series", series), ("id", entry.id or ""))
    )
    ages = (age_group(fields[key]) for key in with_role(list(fields), "age"))
    age = options.dreamer_age or next(ages, None) or "adult"
    columns = {new: fields[old] for old, new in carried_names(list(fields)).items()}
    return Dream(series, named_id or str(number), entry.text, age, columns, numbered=not named_id)
