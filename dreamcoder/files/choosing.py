"""Taking part of the input: a shard, a sample, or some of the columns."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from dreamcoder.errors import DreamcoderError, Note, listing
from dreamcoder.files.coded.code_columns import earlier_events
from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.layout.columns import CONTRACT
from dreamcoder.files.layout.names import find_name, has_role
from dreamcoder.records import CodedDream, Dream, carried_columns
from dreamcoder.screening import skip_reason

T = TypeVar("T")

#: The column in which a sample names the columns that it was spread over, so that it is weighted.
DRAWN_BY = "drawn_by"
_AND = " / "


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


def sample(
    dreams: list[Dream], size: int, seed: int, note: Note, by: Sequence[str] = ()
) -> list[Dream]:
    """A sample of the rows that hold a report, spread evenly over the groups of `by`."""
    reports = [dream for dream in dreams if not skip_reason(dream.text)]
    if not reports:
        raise DreamcoderError("No row holds a report to sample. Check --text-column.")
    keys = sample_groups(reports, by, "--by")
    note(f"Drew {min(size, len(reports)):,} of the {len(reports):,} rows that hold a report.")
    if not by:
        return draw(reports, size, seed)
    # The groups take turns, so one that runs out leaves its share to the others.
    turns, shuffled = Counter[object](), random.Random(seed).sample(range(len(keys)), len(keys))
    turn = {}
    for index in shuffled:
        turn[index] = turns[keys[index]]
        turns[keys[index]] += 1
    order = {key: n for n, key in enumerate(random.Random(seed).sample(list(turns), len(turns)))}
    taken = sorted(sorted(turn, key=lambda index: (turn[index], order[keys[index]]))[:size])
    sizes = Counter(keys[index] for index in taken)
    note(f"By group: {listing(f'{_AND.join(key)} ({n})' for key, n in sizes.items())}.")
    marked = {DRAWN_BY: _AND.join(by)}
    return [replace(reports[i], columns={**reports[i].columns, **marked}) for i in taken]


def sample_groups(dreams: Sequence[Dream], by: Sequence[str], use: str) -> list[tuple[str, ...]]:
    """Each dream's group in a draw that is spread over the columns `by`."""
    known = list(dict.fromkeys(name for dream in dreams for name in dream.columns))

    def cells(wanted: str) -> list[str]:
        if name := find_name(known, wanted):
            return [cell_text(dream.columns.get(name)).strip().casefold() for dream in dreams]
        if has_role(wanted, "series"):
            return [dream.series for dream in dreams]
        raise DreamcoderError(
            f"There is no column '{wanted}' for {use}. There are: series, {listing(known, 30)}."
        )

    return list(zip(*map(cells, by), strict=True)) if by else [()] * len(dreams)


def drawn_by(dreams: Sequence[Dream]) -> list[str]:
    """The columns that a sample says it was spread over."""
    cells = (cell_text(dream.columns.get(DRAWN_BY)).strip() for dream in dreams)
    return list(dict.fromkeys(name for cell in cells if cell for name in cell.split(_AND)))


def _with_columns(rows: Sequence[CodedDream], names: Sequence[str]) -> list[CodedDream]:
    def narrowed(dream: Dream) -> Dream:
        return replace(dream, columns={n: dream.columns[n] for n in names if n in dream.columns})

    return [replace(row, dream=narrowed(row.dream)) for row in rows]


def keep_columns(rows: list[CodedDream], wanted: Sequence[str] | None) -> list[CodedDream]:
    """Each of `wanted` is a column's name, several with commas between them, or "none"."""
    if not wanted:
        return rows
    known, kept = carried_columns(rows), {DRAWN_BY}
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
    earlier += earlier_events(rows)
    note(f"Left out, so that the coding is blind: {listing(earlier)}.")
    return _with_columns(rows, [name for name in known if name not in earlier])
