"""Overriding the model with what the analyst knows: Howard is the husband."""

import re
from collections.abc import Mapping
from dataclasses import replace

from dreamcoder.coders.folder import ModelFolder
from dreamcoder.coders.formats import target_format
from dreamcoder.errors import DreamcoderError, Note, listing
from dreamcoder.records import Code, CodedDream
from dreamcoder.scheme.categories import CHARACTERS
from dreamcoder.text import without_possessive

#: The code for a series and a name, both case-folded. An empty series stands for every series.
Cast = Mapping[tuple[str, str], str]

# "My friend Howard" names Howard. "Howard's mother" and "my mother and Howard" do not.
_INTRODUCED = re.compile(r"(?:my|our) (?:(?!and |or |of |with )[\w-]+,? ){1,3}?")


def check_cast(cast: Cast, model: ModelFolder, series: set[str], note: Note) -> None:
    if cast and not target_format(model.manifest.target).has_evidence:
        raise DreamcoderError("--cast needs a model that gives evidence, as the shipped one does.")
    if unknown := {name for name, _ in cast} - {"", *(name.casefold() for name in series)}:
        note(f"The cast list has series that the input hasn't: {listing(sorted(unknown))}.")


def _listed(cast: Cast, series: str, character: Code) -> str | None:
    name = " ".join(without_possessive((character.evidence or "").casefold()).split())
    tails = [
        name[m.end() :] for m in re.finditer(" ", name) if _INTRODUCED.fullmatch(name[: m.end()])
    ]
    keys = ((scope, words) for words in (name, *tails) for scope in (series.casefold(), ""))
    return next((cast[key] for key in keys if key in cast), None)


def apply_cast(row: CodedDream, cast: Cast) -> tuple[CodedDream, int]:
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
