"""How an option is declared, once, for the command line and for a notebook's keywords.

A workflow's options are a frozen dataclass. A field that is `Annotated` with an `Option` is one,
and a field with a `Group` is a dataclass of more. They load no heavy library, as `--help` needs
them all.
"""

import math
from collections.abc import Collection, Mapping, Sequence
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


def _parts(group: Any) -> tuple[list[Declared], list[tuple[str, Any, Group]]]:
    """A dataclass's own options, and the name, type and mark of each group in it."""
    marked = [(f, *get_args(f.type)) for f in fields(group) if get_origin(f.type) is Annotated]
    own = [Declared(f.name, m, hint, f.default) for f, hint, m in marked if isinstance(m, Option)]
    return own, [(f.name, hint, m) for f, hint, m in marked if isinstance(m, Group)]


def declared(group: Any) -> list[Declared]:
    """Every option of a dataclass, and of the groups in it."""
    found, groups = _parts(group)
    for _, kind, mark in groups:
        inner = (entry for entry in declared(kind) if entry.name not in mark.without)
        found += [replace(entry, title=entry.title or mark.title) for entry in inner]
    return found


def build(group: type[T], given: Mapping[str, Any]) -> T:
    """The dataclass with the values that are `given` under its options' names, if not None."""
    own, groups = _parts(group)
    values = {e.name: e.held(given[e.name]) for e in own if given.get(e.name) not in (None, [], ())}
    for name, kind, mark in groups:
        values[name] = build(kind, {key: given[key] for key in given if key not in mark.without})
    return group(**values)


def refuse_group(partner: str, group: Any, but: Collection[str] = ()) -> None:
    """For a group whose options do nothing without their `partner`."""
    own, groups = _parts(group)
    for entry in own:
        if entry.name not in but and (value := getattr(group, entry.name)) != entry.default:
            flag = entry.flags[0].split("/")[-1 if value is False else 0]
            refuse_unused(partner, **{flag.removeprefix("--"): True})
    for name, _, _ in groups:
        refuse_group(partner, getattr(group, name), but)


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
