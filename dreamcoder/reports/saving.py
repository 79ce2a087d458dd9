"""Saving coded dreams in the format that a file's name asks for."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.excel_writer import Sheet, check_fits
from dreamcoder.files.layout.tables import EXCEL, read_table
from dreamcoder.files.options import ReadOptions
from dreamcoder.files.output import check_output
from dreamcoder.files.writing import CODED_FORMATS, is_workbook, save_coded_table
from dreamcoder.records import CodedDream

if TYPE_CHECKING:
    from dreamcoder.files.updating import Original
    from dreamcoder.study.study import Study


def check_coded_output(
    path: Path,
    inputs: Sequence[Path],
    others: Sequence[Path],
    whole: ReadOptions | None,
    *,
    force: bool,
) -> "Original | None":
    """The user's workbook that the output is to be written into, if there is one.

    `whole` says how the input is read, where the output will have all its rows and columns.
    Only then may it replace the input.
    """
    source = inputs[0] if whole and len(inputs) == 1 and inputs[0].is_file() else None
    same = source and path.exists() and path.samefile(source)
    check_output(path, CODED_FORMATS, force=force, inputs=others if same else [*inputs, *others])
    if not (whole and source):
        return None
    if is_workbook(path) and source.suffix.lower() in EXCEL:
        from dreamcoder.files.updating import Original
        from dreamcoder.reports.workbook import check_replaceable

        original = Original(source, whole)
        if same:
            check_replaceable(original)
        return original
    if same and (unread := read_table(source, whole).passed):
        raise DreamcoderError(
            f"Rewriting {path} would lose part of it ({unread[0].rstrip('.')}). "
            "Give the output another name."
        )
    return None


def check_fits_output(path: Path, coded: Sequence[CodedDream]) -> None:
    for dream in (row.dream for row in coded) if is_workbook(path) else ():
        cells = dream.series, dream.id, dream.text, *dream.columns.values()
        check_fits(f"Series '{dream.series[:60]}', id '{dream.id[:60]}'", cells)


def save_blank(
    path: Path, coded: Sequence[CodedDream], about: Mapping[str, object], *, optional: bool
) -> None:
    """A table to code by hand, with columns for the `optional` categories or without."""
    if is_workbook(path):
        from dreamcoder.reports.workbook import write_blank_workbook

        write_blank_workbook(path, coded, about, optional=optional)
    else:
        save_coded_table(path, coded, optional=optional)


def save_coded(
    path: Path,
    coded: Sequence[CodedDream],
    study: "Study | None",
    about: Mapping[str, object],
    original: "Original | None" = None,
    more: Sequence[Sheet] = (),
) -> None:
    """`study`, `about` and `more` are for a workbook's further sheets."""
    if is_workbook(path):
        from dreamcoder.reports.workbook import write_coded_workbook

        write_coded_workbook(path, coded, study, about, original, more)
    else:
        save_coded_table(path, coded)
