"""From inputs to dreams, coded or not, in three steps: `formats`, `layout`, `coded`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dreamcoder.errors import DreamcoderError
from dreamcoder.files import limits
from dreamcoder.files.coded.code_columns import holds_codes
from dreamcoder.files.coded.coded_rows import table_coded
from dreamcoder.files.coded.dreambank import read_dreambank
from dreamcoder.files.formats.source import opening, stem_of
from dreamcoder.files.formats.table import Table
from dreamcoder.files.layout.dream_rows import rows_as_dreams
from dreamcoder.files.layout.tables import EXCEL, SPSS, read_table
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.saved_edits import SavedEdits, with_saved_edits
from dreamcoder.files.text_inputs import JOURNALS, read_folder, read_text_file
from dreamcoder.messages import listing, quietly
from dreamcoder.records import CodedDream, Dream

#: Files and folders, or a notebook's tables.
Sources = Sequence[Path | Table]
#: The series of a notebook's table that names none.
_SERIES = "dreams"


def read_dreams(sources: Sources, options: ReadOptions) -> list[Dream]:
    """The reports in the inputs, in order. Any codes in them are ordinary columns."""
    check_options(sources, options)
    alone = len(distinct(sources)) == 1
    dreams = [dream for source in sources for dream in _dreams(source, options, alone=alone)]
    _check_reports(dreams)
    return dreams


def read_coded(
    sources: Sources, options: ReadOptions, *, need_text: bool = False, adding: bool = False
) -> list[CodedDream]:
    """Every row of the inputs with its codes, the skipped and the uncoded ones too.

    `adding` is for a table that is about to be completed: with no status column, its rows
    without codes are the ones that wait.
    """
    options = replace(options, empty_rows="uncoded") if adding else options
    coded = []
    for path in distinct(sources):
        if isinstance(path, Table):
            coded += table_coded(path, _SERIES, options, need_text=need_text)
            continue
        with opening(path):
            if path.is_dir():
                raise DreamcoderError(f"{path} is a folder. Name the coded files in it.")
            if path.suffix.lower() == ".xml":
                coded += _xml(path, options)
            else:
                edits = SavedEdits(path).read()
                table = read_table(path, options, holds_codes)
                rows = table_coded(table, stem_of(path), options, need_text=need_text)
                coded += with_saved_edits(path, rows, edits)
    if need_text:
        _check_reports([row.dream for row in coded])
    return coded


def check_options(sources: Sources, options: ReadOptions) -> None:
    """Refuses an option that none of the inputs can use, where they are all files."""
    if len(paths := files_among(sources)) < len(sources):
        return
    kinds = {"" if path.is_dir() else path.suffix.lower() for path in paths}
    of_tables = "text_column series_column id_column characters_column emotions_column"
    usable = {
        "sheet": kinds & {*EXCEL},
        "encoding": kinds - {*EXCEL, *SPSS, ".docx", ".xml"},
        **dict.fromkeys(("split_blank_lines", "entry_start"), kinds & {*JOURNALS}),
        **dict.fromkeys((*of_tables.split(), "input_scheme", "empty_rows"), kinds - {".xml"}),
    }
    for name, users in usable.items():
        if getattr(options, name) and not users:
            option = "--" + name.replace("_", "-")
            raise DreamcoderError(f"{option} has no use for {listing(paths, 3)}. Leave it out.")
    if options.dreamer_age and options.age_column:
        raise DreamcoderError("Give either --dreamer-age or --age-column, not both.")


def _check_reports(dreams: Sequence[Dream]) -> None:
    limits.check_rows("The input", len(dreams))
    for dream in dreams:
        limits.check_report(f"Series '{dream.series}', id '{dream.id}'", dream.text)


def files_among(sources: Sequence[Path | Table | None]) -> list[Path]:
    return [source for source in sources if isinstance(source, Path)]


def distinct(sources: Sources) -> Sources:
    if len({path.resolve() for path in files_among(sources)}) < len(files_among(sources)):
        raise DreamcoderError("An input is named twice, so its dreams would count twice.")
    return sources


def _xml(path: Path, options: ReadOptions) -> list[CodedDream]:
    if options.age_column not in (None, "age", "dreamer_age"):
        raise DreamcoderError(f"{path} has no columns. Leave out --age-column.")
    coded = read_dreambank(path, keep_ed=options.paper_conditions)
    if age := options.dreamer_age:
        return [replace(row, dream=replace(row.dream, age=age)) for row in coded]
    return coded


def _dreams(path: Path | Table, options: ReadOptions, *, alone: bool) -> list[Dream]:
    if isinstance(path, Table):
        return rows_as_dreams(path, _SERIES, options)
    suffix = path.suffix.lower()
    with opening(path):
        if path.is_dir():
            return read_folder(path, options)
        if suffix == ".xml":
            with quietly():
                return [row.dream for row in _xml(path, options)]
        if suffix in JOURNALS:
            return read_text_file(path, options, alone=alone)
        return rows_as_dreams(read_table(path, options), stem_of(path), options)
