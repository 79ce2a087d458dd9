"""A study as a plain table, or as JSON."""

import json
from pathlib import Path

from dreamcoder import __version__
from dreamcoder.files.formats.excel_writer import Sheet
from dreamcoder.files.formats.spss import write_sav
from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.writing import is_sav, save_table, text_output
from dreamcoder.reports import tables
from dreamcoder.reports.dictionary import described
from dreamcoder.study.study import Study


def save_rows(path: Path, study: Study, table: Sheet | None, *, as_json: bool) -> None:
    """The study's statistics, or another `table` of it."""
    header, rows = (table.header, table.rows) if table else tables.statistics(study)
    if is_sav(path):
        write_sav(path, described(header), list(rows))
        return
    if not as_json:
        save_table(path, header, rows, table.hidden if table else ())
        return
    records = [dict(zip(header, row, strict=True)) for row in rows]
    whole = {"version": __version__, "warnings": study.cautions, "statistics": records}
    with text_output(path) as stream:
        json.dump(records if table else whole, stream, indent=1, default=cell_text)
        stream.write("\n")
