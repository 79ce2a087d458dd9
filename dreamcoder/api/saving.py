"""Saving coded dreams in the format that a file's name asks for. Only a workbook loads scipy."""

from collections.abc import Sequence
from pathlib import Path

from dreamcoder.coders.store.manifest import Manifest
from dreamcoder.coders.store.model_folder import shipped_manifests
from dreamcoder.files.about import About
from dreamcoder.files.updating import Original
from dreamcoder.files.writing import is_workbook, save_coded_table
from dreamcoder.records import CodedDream


def save_blank(path: Path, rows: Sequence[CodedDream], about: About, *, optional: bool) -> None:
    """A table to code by hand, with columns for the `optional` categories or without."""
    if is_workbook(path):
        from dreamcoder.reports.workbook import write_blank_workbook

        write_blank_workbook(path, rows, about, optional=optional)
    else:
        save_coded_table(path, rows, optional=optional)


def save_coded(
    path: Path,
    rows: Sequence[CodedDream],
    about: About,
    original: Original | None = None,
    models: Sequence[Manifest] = (),
) -> None:
    """A workbook also gets its derived sheets, whose Summary heeds the errors of `models`."""
    if is_workbook(path):
        from dreamcoder.reports.workbook import write_coded_workbook
        from dreamcoder.study.study import overview

        study = overview(rows, [*shipped_manifests(), *models])
        write_coded_workbook(path, rows, study, about, original)
    else:
        save_coded_table(path, rows)
