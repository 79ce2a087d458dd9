"""Overriding the model with what the analyst knows: Howard is the husband."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from dreamcoder.errors import Note, listing, plural
from dreamcoder.records import Code, CodedDream
from dreamcoder.scheme.categories import CHARACTERS
from dreamcoder.text import without_possessive

#: The code for a series and a name, both case-folded. An empty series stands for every series.
Cast = Mapping[tuple[str, str], str]

# "My friend Howard" names Howard. "Howard's mother" and "my mother and Howard" do not.
_INTRODUCED = re.compile(r"(?:my|our) (?:(?!and |or |of |with )[\w-]+,? ){1,3}?")


def apply_cast(rows: Sequence[CodedDream], cast: Cast, note: Note) -> list[CodedDream]:
    """The rows with each listed name given its code."""
    series = {"", *(row.dream.series.casefold() for row in rows)}
    if unknown := {name for name, _ in cast} - series:
        note(f"The cast list has series that the input hasn't: {listing(sorted(unknown))}.")
    recast = [_recast(row, cast) for row in rows]
    note(f"The cast list set the code of {plural(sum(n for _, n in recast), 'character')}.")
    return [row for row, _ in recast]


def _listed(cast: Cast, series: str, character: Code) -> str | None:
    name = " ".join(without_possessive((character.evidence or "").casefold()).split())
    tails = [
        name[m.end() :] for m in re.finditer(" ", name) if _INTRODUCED.fullmatch(name[: m.end()])
    ]
    keys = ((scope, words) for words in (name, *tails) for scope in (series.casefold(), ""))
    return next((cast[key] for key in keys if key in cast), None)


def _recast(row: CodedDream, cast: Cast) -> tuple[CodedDream, int]:
    """The row with each listed name given its code, and how many characters were named."""
    if row.coding is None or not row.coding.characters:
        return row, 0
    listed = [_listed(cast, row.dream.series, character) for character in row.coding.characters]
    characters = tuple(
        replace(character, symbol=symbol) if symbol else character
        for character, symbol in zip(row.coding.characters, listed, strict=True)
    )
    coding = replace(row.coding, codes={**row.coding.codes, CHARACTERS.name: characters})
    coding = coding.mapped(lambda code: code.relinked(characters))
    return replace(row, coding=coding), sum(map(bool, listed))
