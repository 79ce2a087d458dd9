"""How an option is declared, once, for the command line and for a notebook's keywords.

A workflow's options are a frozen dataclass. A field that is `Annotated` with an `Option` is one,
and a field with a `Group` is a dataclass of more. They load no heavy library, as `--help` needs
them all.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from dreamcoder.errors import DreamcoderError, refuse_unused

T = TypeVar("T")


@dataclass(frozen=True)
class Option:
    """`flags` are for a command line that differs from the field's name, such as "--output -o".

    One that `joins` may be given several times, and holds the values with commas between them.
    """

    help: str
    metavar: str = ""
    flags: str = ""
    min: float = -math.inf
    max: float = math.inf
    joins: bool = False
    hidden: bool = False


@dataclass(frozen=True)
class Group:
    """Options under one `title` in the help, `without` those that the workflow has no use for."""

    title: str
    without: Collection[str] = ()


@dataclass(frozen=True)
class Declared:
    """An option with its field's name, type and default, and its group's title."""

    name: str
    option: Option
    hint: Any
    default: Any
    title: str = ""

    @property
    def flags(self) -> list[str]:
        return self.option.flags.split() or ["--" + self.name.replace("_", "-")]

    @property
    def repeats(self) -> bool:
        return get_origin(self.hint) is Sequence or self.option.joins

    @property
    def kinds(self) -> tuple[Any, ...]:
        """The types that one value may have. The command line gives the first."""
        one = get_args(self.hint)[0] if get_origin(self.hint) is Sequence else self.hint
        return get_args(one) if get_origin(one) in (Union, UnionType) else (one,)

    def held(self, value: Any) -> Any:
        """`value` as the field holds it."""
        low, high = self.option.min, self.option.max
        for each in value if self.repeats else [value]:
            if isinstance(each, int | float) and not low <= each <= high:
                wanted = f"{low} or more" if high == math.inf else f"from {low} to {high}"
                raise DreamcoderError(f"{self.flags[0]} must be {wanted}, not {each}.")
        if self.option.joins:
            return ",".join(value)
        return tuple(value) if self.repeats else value


def _marked(group: Any) -> Iterator[tuple[Any, Any, object]]:
    for field in fields(group):
        if get_origin(field.type) is Annotated:
            yield field, *get_args(field.type)


def declared(group: Any) -> Iterator[Declared]:
    """Every option of a dataclass, and of the groups in it."""
    for field, hint, mark in _marked(group):
        if isinstance(mark, Option):
            yield Declared(field.name, mark, hint, field.default)
        elif isinstance(mark, Group):
            own = (entry for entry in declared(hint) if entry.name not in mark.without)
            yield from (replace(entry, title=entry.title or mark.title) for entry in own)


def build(group: type[T], given: Mapping[str, Any]) -> T:
    """The dataclass with the values that are `given` under its options' names, if not None."""
    values = {}
    for field, hint, mark in _marked(group):
        if isinstance(mark, Group):
            values[field.name] = build(hint, {k: given[k] for k in given if k not in mark.without})
        elif isinstance(mark, Option) and given.get(field.name) not in (None, [], ()):
            entry = Declared(field.name, mark, hint, field.default)
            values[field.name] = entry.held(given[field.name])
    return group(**values)


def refuse_group(partner: str, group: Any, but: Collection[str] = ()) -> None:
    """For a group whose options do nothing without their `partner`."""
    for field, hint, mark in _marked(group):
        value = getattr(group, field.name)
        if isinstance(mark, Group):
            refuse_group(partner, value, but)
        elif isinstance(mark, Option) and field.name not in but and value != field.default:
            entry = Declared(field.name, mark, hint, field.default)
            flag = entry.flags[0].split("/")[-1 if value is False else 0]
            refuse_unused(partner, **{flag.removeprefix("--"): True})


Force = Annotated[bool, Option("Replace the output if it exists.")]
Seed = Annotated[int, Option("The seed of every random draw.", min=0, max=2**32 - 1)]
Backend = Annotated[
    Literal["ctranslate2", "transformers"],
    Option("ctranslate2 is fast, mostly int8; transformers is fp32, in torch.", "NAME"),
]
Device = Annotated[str, Option("auto (a GPU if there is one), cpu, cuda or cuda:1.")]
Model = Annotated[
    Path | None, Option("A folder from `train`, in place of the shipped model.", "FOLDER")
]
