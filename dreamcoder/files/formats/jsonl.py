"""JSON Lines: one object a line."""

import json
from collections.abc import Iterable, Mapping
from typing import TextIO

from dreamcoder.errors import DreamcoderError
from dreamcoder.files import limits
from dreamcoder.files.formats.table import Table, cell_text, is_blank


def read_jsonl(text: str, name: str) -> Table:
    records = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, parse_constant=lambda _: None)
            if not isinstance(record, dict):
                raise ValueError
            if "\\ud" in line.lower():
                json.dumps(record, ensure_ascii=False).encode()  # Half an emoji can't be saved.
        except (ValueError, RecursionError) as error:
            raise DreamcoderError(
                f"{name}, line {number} is not a valid JSON object. "
                'JSON Lines has one whole object on each line: {"text": "..."}.'
            ) from error
        if not all(map(is_blank, record.values())):
            records.append((number, record))
            limits.check_rows(name, len(records))
    if not records:
        raise DreamcoderError(f"{name} is empty. Check that it was saved.")
    header = list(dict.fromkeys(key for _, record in records for key in record))
    return Table(
        name,
        header,
        [(n, [record.get(key) for key in header]) for n, record in records],
        has_nulls=True,
    )


def write_jsonl(stream: TextIO, records: Iterable[Mapping[str, object]]) -> None:
    for record in records:
        stream.write(json.dumps(record, default=cell_text) + "\n")
