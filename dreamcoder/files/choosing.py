"""Taking part of the input: a shard, a sample, or some of the columns."""

import random
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TypeVar

from dreamcoder.errors import DreamcoderError
from dreamcoder.files.formats.table import cell_text
from dreamcoder.files.layout.names import find_name, has_role
from dreamcoder.messages import listing, log
from dreamcoder.records import CHECKED, SKIPPED, CodedDream, Dream, Status, carried_columns
from dreamcoder.text.screening import skip_reason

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


def _earlier_state(dream: Dream) -> str:
    """The state that a row had, where the input is a coded table that is read as reports."""
    status = Status.read(cell_text(dream.columns.get("input_status")))
    return status.state if "input_characters" in dream.columns else ""


def are_coded(dreams: Sequence[Dream]) -> bool:
    """Whether reports come from a coded table that a model or a person has worked on."""
    return any(
        any(dream.columns.get(f"input_{name}") for name in ("characters", "emotions", "status"))
        if {"input_evidence", "input_scheme"} <= dream.columns.keys()
        else _earlier_state(dream) == CHECKED
        for dream in dreams
    )


def holding_reports(dreams: Sequence[Dream], *, screen: bool) -> list[Dream]:
    """The rows that count as dreams, or will once they are coded."""
    return [
        dream
        for dream in dreams
        if (state := _earlier_state(dream)) != SKIPPED
        if not skip_reason(dream.text, screen and not state)
    ]


def sample(reports: list[Dream], size: int, seed: int, by: Sequence[str] = ()) -> list[Dream]:
    """A sample that is spread evenly over the groups of `by`."""
    if not reports:
        raise DreamcoderError("No row holds a report to sample. Check --text-column.")
    keys = sample_groups(reports, by, "--by")
    log.info(f"Drew {min(size, len(reports)):,} of the {len(reports):,} rows that hold a report.")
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
    log.info(f"By group: {listing(f'{_AND.join(key)} ({n})' for key, n in sizes.items())}.")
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


def with_columns(rows: Sequence[CodedDream], names: Collection[str]) -> list[CodedDream]:
    def narrowed(dream: Dream) -> Dream:
        return replace(dream, columns={n: c for n, c in dream.columns.items() if n in names})

    return [replace(row, dream=narrowed(row.dream)) for row in rows]


def named_columns(rows: Sequence[CodedDream], wanted: Sequence[str]) -> set[str]:
    """What --keep-columns names: each of `wanted` is a name, several with commas, or "none"."""
    known, kept = carried_columns(rows), {DRAWN_BY}
    for entry in wanted:
        for name in [entry] if entry in known else map(str.strip, entry.split(",")):
            if found := find_name(known, name) or find_name(known, f"input_{name}"):
                kept.add(found)
            elif roles := {role for role in ("text", "series", "id") if has_role(name, role)}:
                kept |= roles
            elif name.lower() not in ("none", ""):
                raise DreamcoderError(
                    f"There is no column '{name}' for --keep-columns. Beside the series, id and "
                    f"text there are: {listing(known, 30) or 'none'}."
                )
    return kept
