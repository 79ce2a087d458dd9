"""A study as files: a table, JSON, or a workbook."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from dreamcoder import __version__
from dreamcoder.files.about import About
from dreamcoder.files.formats.excel_writer import Sheet
from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.updating import Original
from dreamcoder.files.writing import save_table, text_output
from dreamcoder.messages import listing
from dreamcoder.reports import tables
from dreamcoder.reports.publication import MOST_GROUPS, table_sheet
from dreamcoder.reports.workbook import write_coded_workbook
from dreamcoder.study.choice import Condition
from dreamcoder.study.study import Study


def save_rows(path: Path, study: Study, table: Sheet | None, *, as_json: bool) -> None:
    """The study's statistics, or another `table` of it."""
    header, rows = (table.header, table.rows) if table else tables.statistics(study)
    if not as_json:
        save_table(path, header, rows, table.hidden if table else ())
        return
    records = [dict(zip(header, row, strict=True)) for row in rows]
    whole = {"version": __version__, "warnings": study.cautions, "statistics": records}
    with text_output(path) as stream:
        json.dump(records if table else whole, stream, indent=1, default=cell_text)
        stream.write("\n")


def save_workbook(
    path: Path,
    study: Study,
    about: About,
    inputs: Mapping[str, object],
    original: Original | None,
    *,
    only_chosen: bool,
) -> None:
    """`inputs` names the audit's and the cast list's files, for the record."""
    choice, rows = study.corpus.choice, study.chosen if only_chosen else study.corpus.all_rows
    settings = {**vars(choice), **inputs}
    if only_chosen:
        # Files are named after dreamers, and a condition can name those whom it leaves out.
        conditions = (Condition.read(text, "--where") for text in choice.where)
        where = [f"{c.column}{c.sign}{'...' if c.sign == '!=' else c.value}" for c in conditions]
        settings |= {"where": where, "audit": "yes" if study.audit else None}
    given = {k: list(v) if isinstance(v, tuple) else v for k, v in settings.items()}
    options = "; ".join(f"{name} = {cell_text(value)}" for name, value in given.items() if value)
    coders = listing(dict.fromkeys(str(row.coded_by) for row in rows if row.coder))
    about = replace(about, coders=coders, options=options, warnings=study.cautions)
    table = [table_sheet(study)] if len(study.summaries) <= MOST_GROUPS else []
    write_coded_workbook(path, rows, study, about, original, table)
