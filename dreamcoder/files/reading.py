"""From paths to dreams, coded or not, in three steps: `formats`, `layout`, `coded`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dreamcoder.errors import DreamcoderError, Note
from dreamcoder.files import limits
from dreamcoder.files.coded.code_columns import holds_codes
from dreamcoder.files.coded.coded_rows import table_coded
from dreamcoder.files.coded.dreambank import read_dreambank
from dreamcoder.files.formats.source import opening, stem_of
from dreamcoder.files.layout.dream_rows import rows_as_dreams
from dreamcoder.files.layout.tables import TEXT, read_table
from dreamcoder.files.layout.text_files import read_folder, read_text_file
from dreamcoder.files.options import ReadOptions
from dreamcoder.records import CodedDream, Dream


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
        with opening(path):
            if path.is_dir():
                raise DreamcoderError(f"{path} is a folder. Name the coded files in it.")
            if path.suffix.lower() == ".xml":
                coded += _xml(path, options, note)
            else:
                table = read_table(path, options, note, holds_codes)
                coded += table_coded(table, stem_of(path), options, note, need_text=need_text)
    if need_text:
        check_reports([row.dream for row in coded])
    return coded


def check_reports(dreams: Sequence[Dream]) -> None:
    limits.check_rows("The input", len(dreams))
    for dream in dreams:
        limits.check_report(f"Series '{dream.series}', id '{dream.id}'", dream.text)


def distinct(paths: Sequence[Path]) -> Sequence[Path]:
    if len({path.resolve() for path in paths}) < len(paths):
        raise DreamcoderError("An input is named twice, so its dreams would count twice.")
    return paths


def _xml(path: Path, options: ReadOptions, note: Note) -> list[CodedDream]:
    if options.age_column not in (None, "age", "dreamer_age"):
        raise DreamcoderError(f"For {path}, --dreamer-age is adult, teenager or child.")
    coded = read_dreambank(path, note, keep_ed=options.paper_conditions)
    if age := options.dreamer_age:
        return [replace(row, dream=replace(row.dream, age=age)) for row in coded]
    return coded


def _dreams(path: Path, options: ReadOptions, note: Note) -> list[Dream]:
    suffix = path.suffix.lower()
    with opening(path):
        if path.is_dir():
            return read_folder(path, options, note)
        if suffix == ".xml":
            return [row.dream for row in _xml(path, options, lambda _: None)]
        if suffix in TEXT:
            return read_text_file(path, options, note)
        return rows_as_dreams(read_table(path, options, note), path.stem, options, note)
