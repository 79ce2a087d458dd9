"""The table in a file of any format."""

from collections.abc import Callable
from pathlib import Path

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.delimited import unguarded
from dreamcoder.files.formats.jsonl import JSON_START, read_json
from dreamcoder.files.formats.source import name_of, opening, read_text
from dreamcoder.files.formats.spss import read_sav
from dreamcoder.files.formats.table import Table
from dreamcoder.files.layout.columns import holds_reports
from dreamcoder.files.layout.names import normal
from dreamcoder.files.layout.separator import read_delimited
from dreamcoder.files.layout.sheets import read_sheet
from dreamcoder.files.options import ReadOptions

EXCEL = (".xlsx", ".xlsm")
SPSS = (".sav", ".zsav")
TEXT = (".txt", ".text", ".md", ".markdown", "")
_JSON = (".jsonl", ".ndjson", ".json")


def read_table(
    path: Path, options: ReadOptions, promise: Callable[[Table, ReadOptions], int] = holds_reports
) -> Table:
    """`promise` rates how likely each sheet of a workbook is to be the one that is meant."""
    suffix = path.suffix.lower()
    with opening(path):
        if suffix in EXCEL:
            return read_sheet(path, options.sheet, lambda t: promise(t, options) if t.rows else 0)
        if suffix in SPSS:
            return read_sav(path)
        if suffix not in (".csv", ".tsv", ".tab", *_JSON, *TEXT):
            raise DreamcoderError(
                f"Can't read {suffix} files such as {path}. Save it as .xlsx, .csv or .txt "
                "(.tsv, .json, .jsonl, .sav, DreamBank's .xml and journals in .docx are read too)."
            )
        text = read_text(path, options.encoding)
    return read_json(text, name_of(path)) if suffix in _JSON else text_table(text, name_of(path))


def text_table(text: str, name: str) -> Table:
    if JSON_START.match(text):
        return read_json(text, name)
    table = read_delimited(text, name)
    ours = set(map(normal, table.header)) >= {"characters", "coder", "scheme"}
    return unguarded(table) if ours else table
