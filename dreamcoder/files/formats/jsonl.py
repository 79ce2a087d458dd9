"""JSON Lines, with one object a line, and a JSON array of objects."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import TextIO

from dreamcoder.errors import DreamcoderError
from dreamcoder.files import limits
from dreamcoder.files.formats.table import Table, cell_text, is_blank

_ADVICE = 'Give one whole object on each line, {"text": "..."}, or one array of such objects.'


def _parsed(text: str, name: str, first_line: int) -> object:
    try:
        value = json.loads(text, parse_constant=lambda _: None)
        if "\\ud" in text.lower():
            json.dumps(value, ensure_ascii=False).encode()  # Half an emoji can't be saved.
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        raise DreamcoderError(f"{name}, line {line} is not valid JSON. {_ADVICE}") from error
    return value


def _values(text: str, name: str) -> Iterator[tuple[int, object]]:
    if text.lstrip().startswith("[") and isinstance(array := _parsed(text, name, 1), list):
        return enumerate(array, 1)
    lines = enumerate(text.split("\n"), 1)
    return ((number, _parsed(line, name, number)) for number, line in lines if line.strip())


def read_json(text: str, name: str) -> Table:
    records = []
    for number, record in _values(text, name):
        if not isinstance(record, dict):
            raise DreamcoderError(f"{name}, row {number} is not a JSON object. {_ADVICE}")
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
