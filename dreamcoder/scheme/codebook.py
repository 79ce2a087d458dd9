"""The rule for each category and each choice in it, with invented examples: `codebook.toml`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import msgspec


class Choice(NamedTuple):
    """`typed` is the cell that codes `example`. A category with no classes has an empty symbol."""

    symbol: str
    means: str
    example: str
    typed: str


@dataclass(frozen=True)
class Choices:
    """What one place of a symbol can be, such as a character's gender."""

    name: str
    choices: tuple[Choice, ...]
    note: str = ""


@dataclass(frozen=True)
class Entry:
    """The `rules` say what to code, and `typing` how to write it in a table."""

    rules: tuple[str, ...]
    typing: str
    tables: tuple[Choices, ...]


@dataclass(frozen=True)
class Codebook:
    """The rules for every category, and an entry under each one's name. Symbols are in `ticks`."""

    general: tuple[str, ...]
    categories: Mapping[str, Entry]


@cache
def codebook() -> Codebook:
    text = files("dreamcoder.scheme").joinpath("codebook.toml").read_bytes()
    return msgspec.toml.decode(text, type=Codebook)
