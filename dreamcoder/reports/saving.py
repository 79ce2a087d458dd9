"""Saving coded dreams in the format that a file's name asks for."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from dreamcoder.files.formats.excel_writer import check_fits
from dreamcoder.files.output import check_output
from dreamcoder.files.writing import CODED_FORMATS, is_workbook, save_coded_table
from dreamcoder.records import CodedDream

if TYPE_CHECKING:
    from dreamcoder.analysis.study import Study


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


def save_blank(path: Path, coded: Sequence[CodedDream], about: Mapping[str, object]) -> None:
    """A table to code by hand. As a workbook, it has the legend and no derived sheets."""
    if is_workbook(path):
        from dreamcoder.reports.workbook import write_blank_workbook

        write_blank_workbook(path, coded, about)
    else:
        save_coded_table(path, coded)


def save_coded(
    path: Path, coded: Sequence[CodedDream], study: "Study | None", about: Mapping[str, object]
) -> None:
    """`study` and `about` are for a workbook's further sheets."""
    if is_workbook(path):
        from dreamcoder.reports.workbook import write_coded_workbook

        write_coded_workbook(path, coded, study, about)
    else:
        save_coded_table(path, coded)
