"""JSON Lines, with one object a line, and JSON that holds a list of records, however wrapped."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TextIO

from dreamcoder.errors import DreamcoderError
from dreamcoder.files import limits
from dreamcoder.files.formats.table import Row, Table, cell_text, is_blank
from dreamcoder.scheme.categories import CATEGORIES

_ADVICE = 'Give one whole object on each line, {"text": "..."}, or one array of such objects.'
JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_DREAMS = re.compile("dream|report|entries|night", re.IGNORECASE)
_REPORT_KEYS = {"text", "dream", "report"}


def _parsed(text: str, name: str, first_line: int) -> object:
    try:
        value = json.loads(text, parse_constant=lambda _: None)
        if "\\ud" in text.lower():
            json.dumps(value, ensure_ascii=False).encode()  # Half an emoji can't be saved.
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        raise DreamcoderError(f"{name}, line {line} is not valid JSON. {_ADVICE}") from error
    return value


def _values(text: str, name: str) -> Iterable[tuple[int, object]]:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(lines) > 1 and re.fullmatch(r"\s*\{.*\}\s*", lines[0][1]):
        return [(number, _parsed(line, name, number)) for number, line in lines]
    whole = _parsed(text, name, 1)
    return enumerate(whole if isinstance(whole, list) else _records(whole, alone=True), 1)


def _parts(value: object) -> dict[Any, Any]:
    """What a list or an object holds, by place or by key."""
    return value if type(value) is dict else dict(enumerate(value)) if type(value) is list else {}


def _tells(value: object) -> bool:
    """Whether there is a sentence somewhere in it."""
    return value.count(" ") > 2 if type(value) is str else any(map(_tells, _parts(value).values()))


def _records(value: Any, *, alone: bool = False) -> Iterator[object]:
    """The record itself, or those that it wraps, each with what the wrapper says of them all."""
    if not isinstance(value, dict):
        yield {"text": value} if isinstance(value, str) else value
        return
    inner = [key for key in value if _parts(value[key]) and key not in CATEGORIES]
    told = [key for key in inner if (alone or _DREAMS.search(key)) and _tells(value[key])]
    if alone and "data" in told and isinstance(names := value.get("columns"), list):
        for row in value["data"]:
            yield dict(zip(map(str, names), row, strict=False)) if isinstance(row, list) else row
    elif not told or any(isinstance(value.get(key), str) for key in _REPORT_KEYS):
        yield value
    elif any(_DREAMS.search(k) or k in _REPORT_KEYS for k in told) and _are_columns(value):
        yield from ({key: value[key][place] for key in inner} for place in _parts(value[told[0]]))
    else:
        lists = [key for key in told if _lists_records(value[key])]
        told = [key for key in told if _DREAMS.search(key)] or lists or told
        shared = {key: item for key, item in value.items() if key not in told}
        for key in told:
            around = shared | ({"key": key} if len(told) > 1 else {})
            for item in value[key] if isinstance(value[key], list) else [value[key]]:
                for record in _records(item, alone=alone):
                    own = _parts(record)
                    outer = {f"outer_{k}" if k in own else k: cell for k, cell in around.items()}
                    yield outer | own if isinstance(record, dict) else record


def _lists_records(value: object) -> bool:
    nested = [part for part in _parts(value).values() if not isinstance(part, str)]
    return list in map(type, [value, *nested]) and _tells(nested)


def _are_columns(value: dict[str, Any]) -> bool:
    """Whether each key holds a cell for every row, as R and pandas write a table."""
    first, *others = columns = list(map(_parts, value.values()))
    plain = not any(isinstance(cell, dict) for column in columns for cell in column.values())
    return plain and bool(others) and all(column.keys() == first.keys() for column in others)


def _flat(record: dict[str, object]) -> dict[str, object]:
    """`{"user": {"id": 7}}` has the column `user.id`, unless the record is one that we wrote."""
    flat: dict[str, object] = {}
    for key, value in record.items():
        if isinstance(value, dict) and "scheme" not in record:
            flat |= {f"{key}.{inner}": cell for inner, cell in _flat(value).items()}
        else:
            flat[key] = value
    return flat


def read_json(text: str, name: str) -> Table:
    records = []
    for number, value in _values(text, name):
        for record in _records(value):
            if not isinstance(record, dict):
                raise DreamcoderError(f"{name}, row {number} is not a JSON object. {_ADVICE}")
            if not all(map(is_blank, record.values())):
                records.append((number, _flat(record)))
                limits.check_rows(name, len(records))
    if not records:
        raise DreamcoderError(f"{name} is empty. Check that it was saved.")
    header = list(dict.fromkeys(key for _, record in records for key in record))
    if len(header) > limits.JSON_KEYS:
        raise DreamcoderError(
            f"{name} is over the limit of {limits.JSON_KEYS:,} different keys. "
            f"Give every report the same keys. {_ADVICE}"
        )
    limits.check_cells(name, len(header) * len(records))
    rows: list[Row] = [(n, [record.get(key) for key in header]) for n, record in records]
    return Table(name, header, rows, has_nulls=True)


def write_jsonl(stream: TextIO, records: Iterable[Mapping[str, object]]) -> None:
    for record in records:
        stream.write(json.dumps(record, default=cell_text) + "\n")
