"""The table in a file of any format."""

import re
from collections.abc import Callable
from pathlib import Path

from dreamcoder.errors import DreamcoderError, Note
from dreamcoder.files.formats.delimited import unguard
from dreamcoder.files.formats.jsonl import read_json
from dreamcoder.files.formats.source import name_of, opening, read_text
from dreamcoder.files.formats.table import Table
from dreamcoder.files.layout.columns import holds_reports
from dreamcoder.files.layout.names import normal
from dreamcoder.files.layout.separator import read_delimited
from dreamcoder.files.layout.sheets import read_sheet
from dreamcoder.files.options import ReadOptions

EXCEL = (".xlsx", ".xlsm")
TEXT = (".txt", ".text", ".md", "")
_DELIMITED = (".csv", ".tsv", ".tab")
_JSON = (".jsonl", ".ndjson", ".json")
JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')


def read_table(
    path: Path,
    options: ReadOptions,
    note: Note = lambda _: None,
    promise: Callable[[Table, ReadOptions], int] = holds_reports,
) -> Table:
    """`promise` rates how likely each sheet of a workbook is to be the one that is meant."""
    suffix = path.suffix.lower()
    with opening(path):
        if suffix in EXCEL:
            return read_sheet(path, options.sheet, lambda t: promise(t, options) if t.rows else 0)
        if suffix not in _DELIMITED + _JSON + TEXT:
            raise DreamcoderError(
                f"Can't read {suffix} files such as {path}. Save it as .xlsx, .csv or .txt "
                "(.tsv, .json, .jsonl and DreamBank's .xml are read too)."
            )
        text = read_text(path, options.encoding, note)
    return read_json(text, name_of(path)) if suffix in _JSON else text_table(text, name_of(path))


def text_table(text: str, name: str) -> Table:
    if JSON_START.match(text):
        return read_json(text, name)
    table = read_delimited(text, name)
    if set(map(normal, table.header)) >= {"characters", "coder", "scheme"}:
        table.header = list(map(unguard, table.header))
        table.rows = [(n, [c and unguard(str(c)) for c in cells]) for n, cells in table.rows]
    return table
