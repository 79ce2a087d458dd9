"""From what a notebook passes to what a workflow takes."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, get_args

import msgspec
import pandas as pd

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.table import Table
from dreamcoder.messages import listing
from dreamcoder.options import Declared, build, declared

T = TypeVar("T")
Input: TypeAlias = str | os.PathLike[str] | pd.DataFrame


def from_keywords(group: type[T], keywords: Mapping[str, Any]) -> T:
    """A workflow's options, each checked against its declaration. None leaves the default."""
    known = {entry.name: entry for entry in declared(group)}
    if unknown := [name for name in keywords if name not in known]:
        raise DreamcoderError(f"There is no option {listing(unknown)}. Use {', '.join(known)}.")
    given = {name: value for name, value in keywords.items() if value is not None}
    return build(group, {name: _converted(known[name], value) for name, value in given.items()})


def _converted(entry: Declared, value: Any) -> Any:
    value = value.tolist() if hasattr(type(value), "tolist") else value  # From numpy or pandas.
    if not entry.repeats:
        return _one(entry, value, entry.name)
    several = value if isinstance(value, list | tuple | set | range) else [value]
    return [_one(entry, each, f"{entry.name} {place}") for place, each in enumerate(several, 1)]


def _one(entry: Declared, value: Any, name: str) -> Any:
    kind = entry.kinds[0]
    if Table in entry.kinds:
        return as_table(value, name)
    if kind is str and pd.api.types.is_number(value):
        return str(value)
    try:
        return Path(value) if kind is Path else msgspec.convert(value, kind)
    except (TypeError, msgspec.ValidationError) as error:
        wanted = " or ".join(map(repr, get_args(kind))) or f"of the type {kind.__name__}"
        raise DreamcoderError(f"{entry.name} is {wanted}, not {listing([repr(value)])}.") from error


def as_table(table: Input, name: str) -> Path | Table:
    """`name` is what messages call a DataFrame."""
    if isinstance(table, pd.DataFrame):
        return frame_table(table, name)
    if isinstance(table, str | os.PathLike):
        return Path(table)
    raise DreamcoderError(f"Give a path or a DataFrame for {name}.")


def frame_table(frame: pd.DataFrame, name: str) -> Table:
    if len(set(header := list(map(str, frame.columns)))) < len(header):
        raise DreamcoderError(f"Two columns of {name} have the same name. Rename one.")
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return Table(name, header, list(enumerate(cells, 1)))
