"""Shows typer the options that the library declares."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import MISSING
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import typer

from dreamcoder.options import Declared, build, declared

_KEYWORD = inspect.Parameter.KEYWORD_ONLY
_METAVARS = {Path: "FILE", str: "NAME", int: "N", float: "NUMBER"}


def paths(metavar: str, help: str) -> Any:
    """A positional argument. `command` describes it, as typer's panel would name a Python type."""
    return typer.Argument(metavar=metavar, help=help, hidden=True)


Gold = Annotated[Path, paths("GOLD", "Human codes: a table, JSON Lines or DreamBank XML.")]
Format = Annotated[
    Literal["table", "json"], typer.Option("--format", metavar="table|json", help="What to print.")
]


def _parameter(entry: Declared) -> inspect.Parameter:
    kind, option = entry.kinds[0], entry.option
    default: Any = inspect.Parameter.empty if entry.default is MISSING else entry.default
    shown = typer.Option(
        *entry.flags,
        help=option.help,
        metavar=option.metavar or _METAVARS.get(kind, "|".join(get_args(kind))),
        show_default=kind is not bool,
        hidden=option.hidden,
        rich_help_panel=entry.title or None,
    )
    if entry.repeats:
        kind, default = list[kind], list(default or ()) or None  # type: ignore[valid-type]
    return inspect.Parameter(
        entry.name, _KEYWORD, default=default, annotation=Annotated[kind, shown]
    )


def command(function: Callable[..., None]) -> Callable[..., None]:
    """The first parameter is `paths`, and `options` a workflow's dataclass. Others are typer's."""
    own = dict(inspect.signature(function).parameters)
    group = own.pop("options").annotation
    parameters = [parameter.replace(kind=_KEYWORD) for parameter in own.values()]
    parameters[1:1] = map(_parameter, declared(group))

    @functools.wraps(function)
    def flat(**given: Any) -> None:
        function(**{name: given.pop(name) for name in own}, options=build(group, given))

    argument = get_args(parameters[0].annotation)[1]
    flat.__doc__ = f"{inspect.getdoc(function)}\n\n{argument.metavar}: {argument.help}"
    flat.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    flat.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return flat
