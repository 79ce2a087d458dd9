"""SPSS's .sav files."""

from pathlib import Path
from typing import Any

from dreamcoder.errors import DreamcoderError
from dreamcoder.files import limits
from dreamcoder.files.formats.table import Row, Table, is_blank


def read_sav(path: Path) -> Table:
    """A value that has a label is read as the label, and one declared missing as empty."""
    import pyreadstat

    try:
        _, meta = pyreadstat.read_sav(path, metadataonly=True, output_format="dict")
        limits.check_rows(str(path), meta.number_rows or 0)
        limits.check_cells(str(path), (meta.number_rows or 0) * len(meta.column_names))
        columns: Any = pyreadstat.read_sav(path, output_format="dict")[0]
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise DreamcoderError(
            f"{path} is damaged, has a password or is not an SPSS file. Save it again from SPSS."
        ) from error
    for name, labels in meta.variable_value_labels.items():
        columns[name] = [labels.get(value, value) for value in columns[name]]
    cases = enumerate(zip(*columns.values(), strict=True), 1)
    rows: list[Row] = [(n, cells) for n, cells in cases if not all(map(is_blank, cells))]
    questions = {name: label for name, label in meta.column_names_to_labels.items() if label}
    return Table(str(path), list(columns), rows, labels=questions)
