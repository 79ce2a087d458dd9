"""Taking part of the input: a shard, a sample, or some of the columns."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from dreamcoder.errors import DreamcoderError, Note, listing
from dreamcoder.files.layout.columns import CONTRACT
from dreamcoder.files.layout.names import find_name, has_role
from dreamcoder.records import CodedDream, Dream, carried_columns
from dreamcoder.screening import skip_reason

T = TypeVar("T")


def shard(dreams: list[Dream], part: str | None) -> list[Dream]:
    """The Kth of N runs of neighbouring rows, so that the shards in order are the whole."""
    if part is None:
        return dreams
    match = re.fullmatch(r"(\d{1,9})/(\d{1,9})", part)
    if not match or not 1 <= int(match[1]) <= int(match[2]) <= len(dreams):
        raise DreamcoderError(
            f"--shard takes K/N, with K from 1 to N and N at most the {len(dreams):,} rows."
        )
    k, n = int(match[1]), int(match[2])
    return dreams[(k - 1) * len(dreams) // n : k * len(dreams) // n]


def draw(items: Sequence[T], size: int, seed: int) -> list[T]:
    """A seeded sample, in the original order."""
    places = random.Random(seed).sample(range(len(items)), min(size, len(items)))
    return [items[place] for place in sorted(places)]


def sample(dreams: list[Dream], size: int, seed: int, note: Note) -> list[Dream]:
    """A sample of the rows that hold a report."""
    reports = [dream for dream in dreams if not skip_reason(dream.text)]
    if not reports:
        raise DreamcoderError("No row holds a report to sample. Check --text-column.")
    note(f"Drew {min(size, len(reports)):,} of the {len(reports):,} rows that hold a report.")
    return draw(reports, size, seed)


def _with_columns(rows: Sequence[CodedDream], names: Sequence[str]) -> list[CodedDream]:
    def narrowed(dream: Dream) -> Dream:
        return replace(dream, columns={n: dream.columns[n] for n in names if n in dream.columns})

    return [replace(row, dream=narrowed(row.dream)) for row in rows]


def keep_columns(rows: list[CodedDream], wanted: Sequence[str] | None) -> list[CodedDream]:
    """Each of `wanted` is a column's name, several with commas between them, or "none"."""
    if not wanted:
        return rows
    known, kept = carried_columns(rows), set()
    for entry in wanted:
        for name in [entry] if entry in known else map(str.strip, entry.split(",")):
            if found := find_name(known, name) or find_name(known, f"input_{name}"):
                kept.add(found)
            elif name.lower() not in ("none", "") and not has_role(name, "text", "series", "id"):
                raise DreamcoderError(
                    f"There is no column '{name}' for --keep-columns. Beside the series, id and "
                    f"text, which are always kept, there are: {listing(known, 30) or 'none'}."
                )
    return _with_columns(rows, [name for name in known if name in kept])


def blind(rows: list[CodedDream], note: Note) -> list[CodedDream]:
    """The rows without an earlier coding of them, which would sway a person who codes them."""
    known = carried_columns(rows)
    if not any(name.casefold() in ("input_characters", "input_evidence") for name in known):
        return rows
    earlier = [n for n in known if n.casefold() in {f"input_{own}" for own in CONTRACT[3:]}]
    note(f"Left out, so that the coding is blind: {listing(earlier)}.")
    return _with_columns(rows, [name for name in known if name not in earlier])
